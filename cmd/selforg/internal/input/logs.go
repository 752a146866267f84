package input

import (
	"bytes"
	"regexp"
	"strings"
)

func findLFBoundary(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }

// convertCRLF keeps a CR inside a line, such as one in a logged message.
func convertCRLF(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\r")
}

func readFields(f *file, out *batcher) error {
	number, _ := f.options.GetKeyNumber()
	expectsHeader := f.options.Header
	return f.forEachLine(out, func(line string) error {
		switch {
		case trimSpace(line) == "":
			return nil
		case expectsHeader:
			expectsHeader = false
			return nil
		}
		return f.addLineKey(out, findField(line, number))
	})
}

// findField returns the field with a number from 1, or "" if line has fewer. As in
// awk, runs of spaces and tabs separate fields.
func findField(line string, number int) string {
	// The loop has no branch on the bytes, whose pattern the processor cannot predict.
	start, wasSeparator := 0, 1
	for ; start < len(line); start++ {
		isSeparator := int(fieldSeparators[line[start]])
		if number -= wasSeparator &^ isSeparator; number == 0 {
			break
		}
		wasSeparator = isSeparator
	}
	end := start
	for end < len(line) && fieldSeparators[line[end]] == 0 {
		end++
	}
	return line[start:end]
}

var fieldSeparators = [256]uint8{' ': 1, '\t': 1}

func readCLF(f *file, out *batcher) error { return f.readLineKeys(out, findRequestTarget) }

// findRequestTarget returns the target in a line of the Common or Combined Log Format,
//
//	host ident user [time] "METHOD target HTTP/version" status size ...
//
// or "" if the line has no well-formed request.
func findRequestTarget(line string) string {
	_, rest, _ := strings.Cut(line, `] "`)
	method, rest, _ := strings.Cut(rest[:findUnescapedQuote(rest)], " ")
	if method == "" || strings.ContainsFunc(method, func(r rune) bool { return (r < 'A' || r > 'Z') && r != '-' && r != '_' }) {
		return ""
	}
	target, protocol, hasProtocol := strings.CutLast(rest, " ") // HTTP/0.9 names none
	if hasProtocol && !strings.HasPrefix(protocol, "HTTP/") || strings.HasPrefix(target, "HTTP/") {
		return ""
	}
	return trimSpace(target)
}

// findUnescapedQuote returns the index of the first quote that no backslash escapes, or 0 if there is none.
func findUnescapedQuote(text string) int {
	for start := 0; ; start++ {
		offset := strings.IndexByte(text[start:], '"')
		if offset < 0 {
			return 0
		}
		start += offset
		if backslashCount := start - len(strings.TrimRight(text[:start], `\`)); backslashCount%2 == 0 {
			return start
		}
	}
}

func readMatches(f *file, out *batcher) error {
	pattern := regexp.MustCompile(f.options.Match) // the caller has validated it
	findKey := func(line string) string {
		if bounds := pattern.FindStringSubmatchIndex(line); bounds != nil && bounds[2] >= 0 {
			return line[bounds[2]:bounds[3]]
		}
		return ""
	}
	return f.readLineKeysInParallel(out, func() func(string) string { return findKey })
}

func readTwitter(f *file, out *batcher) error { return f.readLineKeys(out, findTwitterKey) }

// findTwitterKey returns the key in a line timestamp,key,key_size,value_size,client,op,ttl,
// or "" for any other line. It counts the fields after the key from the end, since the
// format has no quoting and a key may hold commas.
func findTwitterKey(line string) string {
	timestamp, key, _ := strings.Cut(line, ",")
	for _, isNumeric := range [...]bool{true, false, false, true, true} { // from ttl back to key_size
		comma := strings.LastIndexByte(key, ',')
		if comma < 0 || isNumeric && !isDigits(trimSpace(key[comma+1:])) {
			return ""
		}
		key = key[:comma]
	}
	if !isDigits(trimSpace(timestamp)) {
		return ""
	}
	return trimSpace(key)
}
