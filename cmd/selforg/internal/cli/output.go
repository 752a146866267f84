package cli

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
)

// Printable returns s with control characters and invalid UTF-8 written as Go
// escapes, so that a key or a file name cannot control a terminal.
func Printable(s string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 || !strconv.IsGraphic(r) {
			quoted := strconv.Quote(s[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

// PrintNotice writes one line to the command's standard error.
func PrintNotice(cmd *cobra.Command, message string) { cmd.PrintErrln("selforg:", Printable(message)) }

// WriteJSON writes value as indented JSON, with a final newline.
func WriteJSON[T any](w io.Writer, value T, options ...json.Options) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), value, options...)
}

// PrintableStrings is an option of [WriteJSON] that passes every string through
// [Printable]. JSON itself leaves C1 controls as they are and replaces invalid UTF-8.
var PrintableStrings = json.WithMarshalers(json.MarshalToFunc(func(encoder *jsontext.Encoder, s string) error {
	return encoder.WriteToken(jsontext.String(Printable(s)))
}))
