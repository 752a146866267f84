package cli

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
)

func TestValidateInput(t *testing.T) {
	require.ErrorContains(t, ValidateInput(nil, input.Options{}), "no input")
	require.ErrorContains(t, ValidateInput([]string{"-", "-"}, input.Options{}), "only once")
	for expected, options := range map[string]input.Options{
		`unknown format "xml"; choose one of keys, fields,`: {Format: "xml"},
		"--key does not apply to the go format":             {Format: "go", Key: "a"},
		"--key does not apply to the match format":          {Match: "(a)", Key: "a"},
		"--delimiter does not apply to the fields format":   {Format: "fields", Key: "1", Delimiter: ","},
		"--format fields needs --key N":                     {Format: "fields"},
		"has no group":                                      {Match: "a"},
		"missing closing )":                                 {Match: "(a"},
		"give one character":                                {Delimiter: "::"},
		"contradict":                                        {Header: true, NoHeader: true},
		"numbered from 1":                                   {Key: "0"},
		"give its number":                                   {Key: "name", NoHeader: true},
	} {
		require.ErrorContains(t, ValidateInput([]string{"-"}, options), expected)
	}
}
