package predict

import (
	"errors"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
	"github.com/selforg-go/selforg/table/predict"
)

const textHelp = `A PATH is a file, a directory, or - for standard input. Unless --format, --key or
--match says otherwise, a .go file is read as Go identifiers, and any other input
as words: runs of letters, digits and _. Letter case counts.`

func requirePaths(_ *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errors.New("no text; name a file or a directory, or - for standard input")
	}
	return nil
}

// addTextFlags binds the flags that say how a text is read.
func addTextFlags(cmd *cobra.Command, options *input.Options) {
	options.IsText = true
	cli.AddInputFlags(cmd, options)
	cmd.Flags().Lookup("format").Usage = "read the text as `F`: words, go, keys (one word per line), or another format of replay"
}

// A wordVisitor gets each word of a text, and the words just before it.
type wordVisitor func(history []string, word string) error

// textCounts is the size of the texts that a command read.
type textCounts struct {
	Words int64 `json:"words"`
	input.Counts
}

// readTexts reads each path as a separate text. If it read several files or skipped
// anything, it gives the counts on standard error.
func readTexts(cmd *cobra.Command, paths []string, options input.Options, visit wordVisitor) (total textCounts, _ error) {
	if err := cli.ValidateInput(paths, options); err != nil {
		return total, err
	}
	for _, path := range paths {
		in, err := cli.OpenInput(cmd, []string{path}, options)
		if err != nil {
			return total, err
		}
		wordCount, err := readWords(in, visit)
		if err != nil {
			return total, explainWordLimit(path, err)
		}
		counts := in.Counts()
		total.Words += wordCount
		total.FilesRead, total.FilesSkipped = total.FilesRead+counts.FilesRead, total.FilesSkipped+counts.FilesSkipped
		total.LinesRead, total.LinesSkipped = total.LinesRead+counts.LinesRead, total.LinesSkipped+counts.LinesSkipped
	}
	if total.FilesRead > 1 || total.FilesSkipped > 0 || total.LinesSkipped > 0 {
		cli.PrintNotice(cmd, cli.FormatInputCounts(total.Counts))
	}
	return total, nil
}

// readWords reads and closes in.
func readWords(in *input.Input, visit wordVisitor) (wordCount int64, _ error) {
	defer in.Close()
	history := make([]string, 0, predict.MaxContext)
	err := in.ReadKeys(func(batch []string) error {
		wordCount += int64(len(batch))
		for _, word := range batch {
			word = norm.NFC.String(word) // a model must match an accent however a file composes it
			if err := visit(history, word); err != nil {
				return err
			}
			if len(history) == predict.MaxContext {
				history = append(history[:0], history[1:]...)
			}
			history = append(history, word)
		}
		return nil
	})
	return wordCount, err
}
