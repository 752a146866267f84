package input

import (
	"bytes"
	"encoding/csv"
	"encoding/json/v2"
	"errors"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// FuzzFormats checks that any bytes, in any format or none, give keys or an
// error that names the location.
func FuzzFormats(f *testing.F) {
	for _, s := range append(binarySamples, textSamples...) {
		for choice := range uint8(len(Formats) + 1) {
			f.Add(s.content, choice)
		}
	}
	for extension := range compressors {
		f.Add(compressContent(f, extension, "a\nb\n"), uint8(len(Formats)))
	}
	f.Fuzz(func(t *testing.T, content string, choice uint8) {
		options := Options{Stdin: strings.NewReader(content)}
		if i := int(choice) % (len(Formats) + 1); i < len(Formats) {
			options.Format = Formats[i].Name
		}
		switch options.Format {
		case "", "csv":
			options.Key = []string{"", "key", "2"}[int(choice)/(len(Formats)+1)%3]
		case "fields":
			options.Key = "2"
		case "jsonl":
			options.Key = "a.b"
		case "match":
			options.Match = `get (\S*)|x`
		}
		errStop := errors.New("standard input: stopped")
		in, err := Open(t.Context(), []string{"-"}, options)
		if err == nil {
			defer in.Close()
			err = in.ReadKeys(func(batch []string) error {
				require.NotEmpty(t, batch)
				if in.Format() != "ops" {
					require.NotContains(t, batch, "")
				}
				if len(batch) == batchSize {
					return errStop
				}
				return nil
			})
		}
		if err != nil {
			require.Regexp(t, "^standard input:", err.Error())
		}
	})
}

// FuzzTextAgainstPatterns checks keys and words against their definitions.
func FuzzTextAgainstPatterns(f *testing.F) {
	patterns := map[string]*regexp.Regexp{
		"keys":  regexp.MustCompile(`[^\s\v\x{85}\pZ]([^\r\n]*[^\s\v\x{85}\pZ])?`),
		"words": regexp.MustCompile(`[\pL\p{Nd}\pM_\x{FFFD}]+`),
	}
	f.Add(prose)
	f.Add("é\r\n\xff [a]@`\u2003\r語、x")
	f.Fuzz(func(t *testing.T, content string) {
		content = "a\n" + content // neither empty, nor compressed, nor starting with a BOM
		for format, pattern := range patterns {
			result, err := readContent(t, Options{Format: format}, "-", content)
			require.NoError(t, err)
			require.Equal(t, pattern.FindAllString(content, -1), result.keys)
		}
	})
}

// FuzzCSVRoundTrip checks that a key which encoding/csv wrote is read back.
func FuzzCSVRoundTrip(f *testing.F) {
	f.Add("a;b", "c,\"d\"\n\ne", uint8(0))
	f.Add("", "\t;x", uint8(2))
	f.Fuzz(func(t *testing.T, note, key string, choice uint8) {
		if strings.TrimSpace(key) == "" || strings.ContainsAny(note+key, "\r\x00") ||
			!utf8.ValidString(note) || strings.TrimSpace(note) == "note" {
			t.Skip()
		}
		if choice%3 == 0 && strings.Contains(note+key, "\n") && strings.Contains(note+key, "\t") {
			t.Skip("a tab-separated field of several lines with tabs may be read as rows")
		}
		var content bytes.Buffer
		w := csv.NewWriter(&content)
		w.Comma = rune(commonDelimiters[int(choice)%len(commonDelimiters)])
		require.NoError(t, w.WriteAll([][]string{{"note", "key"}, {note, key}}))
		result, err := readContent(t, Options{Key: "key"}, "-", content.String())
		require.NoError(t, err)
		require.Equal(t, []string{strings.TrimSpace(key)}, result.keys)
	})
}

// FuzzJSONRoundTrip checks that a key which encoding/json/v2 wrote is read back.
func FuzzJSONRoundTrip(f *testing.F) {
	f.Add("a\"b", "c\n\u2028é")
	f.Fuzz(func(t *testing.T, note, key string) {
		line, err := json.Marshal(map[string]map[string]string{"a": {"b": key, "note": note}, "other": {"b": note}})
		if err != nil {
			t.Skip("invalid UTF-8")
		}
		require.Equal(t, key, (&memberFinder{path: "a.b"}).findKey(string(line)))
	})
}
