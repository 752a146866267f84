package predict

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/units"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
	"github.com/selforg-go/selforg/table/predict"
)

type evaluation struct {
	path string
	text input.Options
	json bool
}

func newEvalCommand() *cobra.Command {
	var e evaluation
	cmd := &cobra.Command{
		Use:   "eval --model FILE PATH...",
		Short: "Measure a model's accuracy on held-out text",
		Long: `Eval predicts each word of a text from the words before it, and reports how often
the word was the first prediction and among the first five. The static model stays as
it was trained. The adaptive one learns each word after predicting it. A word that
a model has never seen is a miss. The model's file is not changed.

` + textHelp,
		Example: "  selforg predict eval --model book.model chapter4.txt",
		Args:    requirePaths,
		RunE:    e.runEvaluation,
	}
	addModelFlag(cmd, &e.path)
	addTextFlags(cmd, &e.text)
	cmd.Flags().BoolVar(&e.json, "json", false, "write JSON")
	return cmd
}

type evaluationReport struct {
	textCounts
	Static   score `json:"static"`
	Adaptive score `json:"adaptive"`
}

type score struct {
	Top1Hits int64   `json:"top1_hits"`
	Top5Hits int64   `json:"top5_hits"`
	Top1     float64 `json:"top1"` // the hits as shares of the words
	Top5     float64 `json:"top5"`
}

func (s *score) addPrediction(model *predict.Model, history []string, word string) {
	var buffer [5]predict.Prediction // garbage from each word would double the peak memory
	rank := slices.IndexFunc(model.AppendPredictions(buffer[:0], history, "", len(buffer)), func(p predict.Prediction) bool { return p.Word == word })
	if rank == 0 {
		s.Top1Hits++
	}
	if rank >= 0 {
		s.Top5Hits++
	}
}

func (s *score) computeShares(wordCount int64) {
	s.Top1, s.Top5 = float64(s.Top1Hits)/float64(wordCount), float64(s.Top5Hits)/float64(wordCount)
}

func (s *score) formatRow(name string, wordCount int64) []string {
	return []string{name, fmt.Sprint(wordCount), units.FormatPercent(s.Top1), units.FormatPercent(s.Top5)}
}

func (e *evaluation) runEvaluation(cmd *cobra.Command, paths []string) error {
	static, err := loadModel(e.path)
	if err != nil {
		return err
	}
	adaptive := new(predict.Model)
	if err := adaptive.Update(static); err != nil {
		return explainWordLimit(e.path, err)
	}

	var r evaluationReport
	r.textCounts, err = readTexts(cmd, paths, e.text, func(history []string, word string) error {
		r.Static.addPrediction(static, history, word)
		r.Adaptive.addPrediction(adaptive, history, word)
		return adaptive.Learn(history, word)
	})
	if err != nil {
		return err
	}
	r.Static.computeShares(r.Words)
	r.Adaptive.computeShares(r.Words)
	if e.json {
		return cli.WriteJSON(cmd.OutOrStdout(), r)
	}
	rows := [][]string{{"model", "words", "top-1", "top-5"}, r.Static.formatRow("static", r.Words), r.Adaptive.formatRow("adaptive", r.Words)}
	_, err = io.WriteString(cmd.OutOrStdout(), cli.FormatColumns("l", rows))
	return err
}
