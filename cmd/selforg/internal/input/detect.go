package input

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const opsHeader = "#selforg-trace"

// selectFormats gives each source its format. All have the same one, except that Go
// source may be mixed with other source code.
func (in *Input) selectFormats() error {
	first := &source{format: keysFormat} // the first source that is not blank
	for _, s := range in.sources {
		var err error
		switch s.format, err = in.detectFormat(s); {
		case err != nil:
			return err
		case s.format == nil:
		case first.name == "":
			first = s
		case s.format != first.format && (!isSourceFormat(s.format) || !isSourceFormat(first.format)):
			return fmt.Errorf("%s has the format %s, but %s has %s; read them separately, or choose one with --format",
				first.name, first.format.Name, s.name, s.format.Name)
		}
	}
	for _, s := range in.sources {
		s.format = cmp.Or(s.format, first.format)
	}
	return nil
}

func isSourceFormat(f *Format) bool { return f == goFormat || f == wordsFormat }

// detectFormat returns the format that follows from the options, the name or the
// header of s. It returns nil if s is blank, which suits any format.
func (in *Input) detectFormat(s *source) (*Format, error) {
	named, hasKey := findFormatByName(s.path), in.options.describesColumns()
	switch selected := in.options.GetFormat(); {
	case selected != nil:
		return selected, nil
	case named == goFormat && !hasKey:
		return goFormat, nil
	case in.options.IsText && !hasKey:
		return wordsFormat, nil
	}
	f, err := in.openSource(s)
	if err != nil {
		return nil, err
	}
	// A single file stays open, which saves a second decompression window.
	if s.isRegular && len(in.sources) > 1 {
		defer s.close()
	}
	switch {
	case f.isSampleComplete && strings.TrimSpace(f.sample) == "" && (named == nil || !named.isBinary):
		return nil, nil
	case hasKey:
		return f.detectKeyedFormat(named)
	}
	return f.detectUnkeyedFormat(named)
}

// detectKeyedFormat chooses between the two formats for which --key is enough.
func (f *file) detectKeyedFormat(named *Format) (*Format, error) {
	_, hasKeyNumber := f.options.GetKeyNumber()
	switch lines := f.getSampleLines(); {
	case named == csvFormat, named == jsonlFormat:
		return named, nil
	case len(lines) == 0:
		return csvFormat, nil
	case isJSONStart(lines[0]):
		return jsonlFormat, nil
	case hasKeyNumber && hasSeveralFields(lines[0]) && !strings.ContainsAny(lines[0], commonDelimiters):
		return nil, fmt.Errorf("%s: the line %s is not CSV; %s", f.name, quoteExcerpt(lines[0]), suggestFlags(lines[0]))
	}
	return csvFormat, nil
}

func (f *file) detectUnkeyedFormat(named *Format) (*Format, error) {
	switch {
	case strings.HasPrefix(strings.TrimSpace(f.sample), opsHeader):
		return opsFormat, nil
	case named != nil && named.isBinary:
		return named, nil
	case isBinary(f.sample):
		return nil, newBinaryError(f.name)
	case named != nil:
		return named, nil
	}
	lines := f.getSampleLines()
	if !slices.ContainsFunc(lines, isNotLirsLine) && (hasTraceName(f.path) || slices.Contains(lines, lirsMarker)) {
		return lirsFormat, nil
	}
	if i := slices.IndexFunc(lines, hasSeveralFields); i >= 0 {
		return nil, fmt.Errorf("%s: the line %s has several fields, so the key is unknown; %s", f.name, quoteExcerpt(lines[i]), suggestFlags(lines[i]))
	}
	return keysFormat, nil
}

func hasSeveralFields(line string) bool {
	return strings.ContainsAny(line, " |"+commonDelimiters) || isJSONStart(line)
}

// suggestFlags names the flags that would read a line of several fields.
func suggestFlags(line string) string {
	var choices []string
	if _, _, isArc := parseArcLine(line); isArc {
		choices = append(choices, "--format arc")
	}
	if findTwitterKey(line) != "" {
		choices = append(choices, "--format twitter")
	}
	switch {
	case findRequestTarget(line) != "":
		choices = append(choices, "--format clf for the request target")
	case isJSONStart(line):
		choices = append(choices, "--format jsonl --key a.b for a member")
	case strings.ContainsAny(line, commonDelimiters):
		choices = append(choices, "--key NAME or --key N for a CSV column")
	case strings.Contains(line, "|"):
		choices = append(choices, "--delimiter '|' --key N for a column")
	}
	if strings.ContainsAny(line, " \t") {
		choices = append(choices, "--format fields --key N for one field", "--format words for each word")
	}
	return "use " + strings.Join(append(choices, "--match REGEXP for its first group"), ", ") + ", or --format keys for whole lines"
}

// getContentName returns a file's name in lower case, without the extension of its compression.
func getContentName(path string) string {
	name := strings.ToLower(filepath.Base(path))
	if slices.ContainsFunc(compressions, func(c compression) bool { return c.matchesName(name) }) {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, filepath.Ext(getContentName(path)))
}

func hasTraceName(path string) bool { return hasExtension(path, ".trace", ".trc") }

func findFormatByName(path string) *Format {
	name := getContentName(path)
	for _, f := range Formats {
		if slices.ContainsFunc(f.extensions, func(extension string) bool { return strings.HasSuffix(name, extension) }) {
			return f
		}
	}
	if strings.Contains(name, ".oraclegeneral.") { // as in cluster52.oracleGeneral.sample10
		return oracleFormat
	}
	return nil
}

// getSampleLines returns the sample's complete lines that are not blank, trimmed.
func (f *file) getSampleLines() (lines []string) {
	text := normalizeLineEndings(f.sample)
	if complete, _, found := strings.CutLast(text, "\n"); found && !f.isSampleComplete {
		text = complete
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// isBinary reports whether sample has a NUL, or more control bytes than any text.
func isBinary(sample string) bool {
	controlCount := 0
	for _, b := range []byte(sample) {
		if b == 0 {
			return true
		}
		if b < '\a' || b > '\r' && b < ' ' && b != '\x1b' {
			controlCount++
		}
	}
	return controlCount > 2 && 20*controlCount > len(sample)
}

func newBinaryError(name string) error {
	return fmt.Errorf("%s: binary data of unknown record size; use --format cache2k for 32-bit keys, --format int64 for 64-bit keys, "+
		"or --format oracleGeneral for 24-byte records; extract an archive first", name)
}
