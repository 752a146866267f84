package predict

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
	"github.com/selforg-go/selforg/internal/atomicfile"
	"github.com/selforg-go/selforg/table/predict"
)

type training struct {
	path          string
	text          input.Options
	update, exact bool
}

func newTrainCommand() *cobra.Command {
	var t training
	cmd := &cobra.Command{
		Use:   "train --model FILE PATH...",
		Short: "Learn a model from text, or update one from a run",
		Long: `Train counts the trigrams of a text and saves them as a new model. With --update,
it adds them to the model that is in the file.

` + textHelp,
		Example: `  selforg predict train --model book.model chapter1.txt chapter2.txt
  selforg predict train --model book.model --update chapter3.txt`,
		Args: requirePaths,
		RunE: t.runTraining,
	}
	addModelFlag(cmd, &t.path)
	addTextFlags(cmd, &t.text)
	cmd.Flags().BoolVar(&t.update, "update", false, "update the model in the file instead of replacing it")
	cmd.Flags().BoolVar(&t.exact, "exact", false, "with --update, use Kim's printed formula, which drops the words that the text does not use")
	return cmd
}

func (t *training) runTraining(cmd *cobra.Command, paths []string) error {
	if t.exact && !t.update {
		return cli.Usage(errors.New("--exact is a way to update a model; add --update"))
	}
	if err := t.checkModelFile(); err != nil {
		return err
	}
	model := new(predict.Model)
	counts, err := readTexts(cmd, paths, t.text, model.Learn)
	if err != nil {
		return err
	}
	if model, err = t.saveModel(cmd.Context(), model); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: words read %d, vocabulary %d, contexts %d\n",
		cli.Printable(t.path), counts.Words, model.Words(), model.Contexts())
	return err
}

// checkModelFile finds, before the text is read, a model that cannot be updated or a
// file that must not be replaced.
func (t *training) checkModelFile() error {
	switch info, err := os.Stat(t.path); {
	case err != nil && t.update:
		return suggestTraining(err)
	case err != nil || !info.Mode().IsRegular() || info.Size() == 0 && !t.update:
	case errors.Is(readModelPrefix(t.path), predict.ErrNotModel):
		return fmt.Errorf("%s: %w, so it is not overwritten; give --model another name, or remove the file", t.path, predict.ErrNotModel)
	}
	return atomicfile.CheckWritable(t.path)
}

// readModelPrefix decodes only the start of the file at path. That is enough to return
// predict.ErrNotModel, without the time and memory of loading a large model.
func readModelPrefix(path string) error {
	const prefixLength = 512
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = predict.Read(io.LimitReader(file, prefixLength))
	return errors.Join(err, file.Close())
}

// saveModel saves trained, or the stored model updated with it, and returns what it
// saved. It holds the file's lock from loading to saving, so that concurrent updates
// take effect one after the other.
func (t *training) saveModel(ctx context.Context, trained *predict.Model) (*predict.Model, error) {
	unlock, err := cli.LockFile(ctx, t.path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	model := trained
	if t.update {
		if model, err = loadModel(t.path); err != nil {
			return nil, err
		}
		if t.exact {
			model.UpdateExact(trained)
		} else if err := model.Update(trained); err != nil {
			return nil, explainWordLimit(t.path, err)
		}
	}
	return model, cli.WriteFile(ctx, t.path, func(w io.Writer) error {
		_, err := model.WriteTo(w)
		return err
	})
}
