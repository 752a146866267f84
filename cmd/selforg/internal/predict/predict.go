// Package predict is the command that trains, queries and scores a model of the next word.
package predict

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/table/predict"
)

// Command returns selforg predict.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict",
		Short: "Train and use a self-organizing model of the next word",
		Long: `Predict estimates the next word from the two before it, as in chapter 6 of Kim's
dissertation. Each context keeps its successors in a list under the count rule.`,
		Example: `  selforg predict train --model go.model ./src
  selforg predict next --model go.model fmt
  selforg predict eval --model go.model ./other`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return cli.Usage(errors.New("predict needs a command: train, next or eval; see selforg predict --help"))
		},
	}
	cmd.AddCommand(newTrainCommand(), newNextCommand(), newEvalCommand())
	return cmd
}

func addModelFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "model", "m", "", "the model's `FILE` (required)")
	// Marking fails only for a flag that is missing.
	_ = cmd.MarkFlagRequired("model")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *path == "" || *path == "-" {
			return cli.Usage(errors.New("--model needs the name of a file"))
		}
		return nil
	}
}

func loadModel(path string) (*predict.Model, error) {
	model, err := predict.Load(path)
	return model, suggestTraining(err)
}

// suggestTraining adds the remedy to an error that says that there is no model.
func suggestTraining(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, predict.ErrNotModel) {
		return fmt.Errorf("%w; make a model with selforg predict train", err)
	}
	return err
}

// explainWordLimit adds the file and the remedy to predict.ErrTooManyWords.
func explainWordLimit(path string, err error) error {
	if errors.Is(err, predict.ErrTooManyWords) {
		return fmt.Errorf("%s: %w; use less text, or remove unique tokens such as IDs and hashes from it", path, err)
	}
	return err
}
