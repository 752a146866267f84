package predict

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
	"github.com/selforg-go/selforg/table/predict"
)

type query struct {
	path, prefix string
	count        int
	json         bool
}

func newNextCommand() *cobra.Command {
	var q query
	cmd := &cobra.Command{
		Use:   "next --model FILE [WORD...]",
		Short: "Predict the word that follows",
		Long: `Next lists the likeliest words after the last two that are given. Where the model
has too few for that pair, it backs off to the last word, and then to no context.
Each probability is within the context shown beside it.

An argument that is not itself a word of the model is split into words.`,
		Example: `  selforg predict next --model book.model the bus
  selforg predict next --model go.model --prefix Err fmt`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              q.runQuery,
	}
	addModelFlag(cmd, &q.path)
	cmd.Flags().IntVarP(&q.count, "top", "n", 5, "list at most `N` words")
	cmd.Flags().StringVar(&q.prefix, "prefix", "", "list only the words that start with `TEXT`")
	cmd.Flags().BoolVar(&q.json, "json", false, "write JSON")
	cli.DisableFileCompletion(cmd, "top", "prefix")
	return cmd
}

func (q *query) runQuery(cmd *cobra.Command, args []string) error {
	if q.count < 1 {
		return cli.Usage(fmt.Errorf("--top %d: it must be 1 or more", q.count))
	}
	model, err := loadModel(q.path)
	if err != nil {
		return err
	}
	history, err := splitWords(cmd.Context(), model, args)
	if err != nil {
		return err
	}
	predictions := model.Complete(history, norm.NFC.String(q.prefix), q.count)
	if q.json {
		return cli.WriteJSON(cmd.OutOrStdout(), predictions)
	}
	return writePredictions(cmd.OutOrStdout(), history, predictions)
}

// splitWords splits arguments as training would have, but keeps a known word whole.
func splitWords(ctx context.Context, model *predict.Model, args []string) (words []string, err error) {
	for _, arg := range args {
		if arg = norm.NFC.String(arg); model.Knows(arg) {
			words = append(words, arg)
			continue
		}
		// A dummy word is prepended and then skipped, since input with none is an error.
		in, err := input.Open(ctx, []string{"-"}, input.Options{IsText: true, Stdin: strings.NewReader("_ " + arg)})
		if err == nil {
			_, err = readWords(in, func(history []string, word string) error {
				if len(history) > 0 {
					words = append(words, word)
				}
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return words, nil
}

func writePredictions(w io.Writer, history []string, predictions []predict.Prediction) error {
	rows := [][]string{{"word", "probability", "after"}}
	for _, p := range predictions {
		context := "(anything)"
		if p.Context > 0 {
			context = strings.Join(history[len(history)-p.Context:], " ")
		}
		rows = append(rows, []string{cli.Printable(p.Word), fmt.Sprintf("%.4f", p.Probability), cli.Printable(context)})
	}
	_, err := io.WriteString(w, cmp.Or(cli.FormatColumns("l", rows), "word  probability  after\n"))
	return err
}
