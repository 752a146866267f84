package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
)

// ValidateInput returns a usage error for a mistake in the paths or the input flags.
func ValidateInput(paths []string, options input.Options) error {
	if len(paths) == 0 {
		return Usage(errors.New("no input; name a file or a directory, or - for standard input"))
	}
	if i := slices.Index(paths, "-"); i >= 0 && slices.Contains(paths[i+1:], "-") {
		return Usage(errors.New("standard input can be read only once; give - once"))
	}
	for _, validate := range []func(*input.Options) error{validateFormat, validateMatch, validateColumns} {
		if err := validate(&options); err != nil {
			return Usage(err)
		}
	}
	return nil
}

func listFormatNames() (names []string) {
	for _, format := range input.Formats {
		names = append(names, format.Name)
	}
	return names
}

func validateFormat(o *input.Options) error {
	format := o.GetFormat()
	if format == nil && o.Format != "" {
		return fmt.Errorf("unknown format %q; choose one of %s", o.Format, strings.Join(listFormatNames(), ", "))
	}
	for _, flag := range []struct {
		name  string
		isSet bool
	}{{"--key", o.Key != ""}, {"--match", o.Match != ""}, {"--delimiter", o.Delimiter != ""}, {"--header", o.Header}, {"--no-header", o.NoHeader}} {
		if flag.isSet && format != nil && !slices.Contains(format.Flags, flag.name) {
			return fmt.Errorf("%s does not apply to the %s format", flag.name, format.Name)
		}
	}
	return nil
}

func validateMatch(o *input.Options) error {
	pattern, err := regexp.Compile(o.Match)
	if err != nil {
		return fmt.Errorf("--match: %w", err)
	}
	if pattern.NumSubexp() == 0 && (o.Match != "" || strings.EqualFold(o.Format, "match")) {
		return fmt.Errorf("--match %q has no group; put parentheses around the key", o.Match)
	}
	return nil
}

func validateColumns(o *input.Options) error {
	switch number, isNumber := o.GetKeyNumber(); {
	case utf8.RuneCountInString(o.Delimiter) > 1 || strings.ContainsAny(o.Delimiter, "\"\r\n"):
		return fmt.Errorf(`--delimiter %q: give one character other than a quote, or \t for a tab`, o.Delimiter)
	case o.Header && o.NoHeader:
		return errors.New("--header and --no-header contradict each other; give one")
	case strings.EqualFold(o.Format, "fields") && !isNumber:
		return errors.New("--format fields needs --key N, the number of a field from 1")
	case isNumber && number < 1 && !strings.EqualFold(o.Format, "jsonl"):
		return fmt.Errorf("--key %s: columns are numbered from 1", o.Key)
	case o.NoHeader && o.Key != "" && !isNumber:
		return fmt.Errorf("--key %q names a column, but --no-header says that none has a name; give its number", o.Key)
	}
	return nil
}
