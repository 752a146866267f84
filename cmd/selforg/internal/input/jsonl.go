package input

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

var (
	jsonStart         = regexp.MustCompile(`^(\[\s*)?(\{\s*("|\}|$)|\[$)`)
	jsonDocumentStart = regexp.MustCompile(`^(\{$|\[$|\[\s*\{)`)
)

// isJSONStart reports whether a trimmed line starts a JSON object, or an array of them.
func isJSONStart(line string) bool { return jsonStart.MatchString(line) }

func readJSONLines(f *file, out *batcher) error {
	switch lines := f.getSampleLines(); {
	case len(lines) == 0:
	case jsonDocumentStart.MatchString(lines[0]):
		return fmt.Errorf("%s: this is an array or indented JSON, but jsonl needs one object per line; convert it with jq -c", f.name)
	case f.options.Key == "":
		return fmt.Errorf("%s: JSON lines such as %s; name the member that holds the key with --key, as in --key http.url", f.name, quoteExcerpt(lines[0]))
	}
	return f.readLineKeysInParallel(out, func() func(string) string { return (&memberFinder{path: f.options.Key}).findKey })
}

// Logs have duplicate names and invalid UTF-8, and neither makes a key ambiguous.
var jsonOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// A memberFinder extracts one member from lines of JSON. It uses the token layer of
// encoding/json/v2, which validates the other members without allocating them.
type memberFinder struct {
	path    string // member names, separated by dots
	line    string
	key     string
	buffer  bytes.Buffer // holds line for decoder
	decoder jsontext.Decoder
}

// findKey returns the member's value, or "" if line is not one valid object or the
// member is missing, null, an object or an array. Of duplicate members the last counts.
func (m *memberFinder) findKey(line string) string {
	m.line, m.key = line, ""
	m.buffer.Reset()
	m.buffer.WriteString(line)
	m.decoder.Reset(&m.buffer, jsonOptions...)
	if m.searchObject(m.path) != nil {
		return ""
	}
	if int(m.decoder.InputOffset()) < len(line) {
		if _, err := m.decoder.ReadToken(); !errors.Is(err, io.EOF) {
			return ""
		}
	}
	return m.key
}

// searchObject consumes the next value and, if it is an object, looks path up in it.
// A name may itself hold dots, as in {"http.url": "/"}.
func (m *memberFinder) searchObject(path string) error {
	if m.decoder.PeekKind() != '{' {
		_, err := m.decoder.ReadValue()
		return err
	}
	_, err := m.decoder.ReadToken()
	for err == nil && m.decoder.PeekKind() != '}' {
		var name string
		if name, err = m.readScalar(); err != nil {
			return err
		}
		switch rest, isPrefix := strings.CutPrefix(path, name); {
		case isPrefix && rest == "":
			m.key, err = m.readScalar()
		case isPrefix && rest[0] == '.':
			err = m.searchObject(rest[1:])
		default:
			_, err = m.decoder.ReadValue()
		}
	}
	if err == nil {
		_, err = m.decoder.ReadToken()
	}
	return err
}

// readScalar consumes the next value. It returns a string's content, the literal of
// a number or a boolean, and "" for anything else.
func (m *memberFinder) readScalar() (string, error) {
	value, err := m.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	end := int(m.decoder.InputOffset())
	literal := m.line[end-len(value) : end]
	switch literal[0] {
	case '{', '[', 'n':
		return "", nil
	case '"':
		if strings.IndexByte(literal, '\\') >= 0 {
			// Invalid Unicode stays as it is written, since replacing it would merge keys.
			if content, err := jsontext.AppendUnquote(nil, literal); err == nil {
				return string(content), nil
			}
		}
		return literal[1 : len(literal)-1], nil
	}
	return literal, nil
}
