package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCSVByName(t *testing.T) {
	for _, content := range []string{
		"time;KEY\n1,5;a\n2,5;b\n",
		"time\t Key \tnote\n1\ta\t\n2\tb\tx, y\n",
		"\"time\",\"key\"\n\"1\", \"a\"\n\"2\",\"b\"\n",
		"Hits, by hour\n\ntime;key;size\n1;a;3\n2;b;3\n",
		"Hits, by hour\n\nuser,key\nx,a\ny,b\n",
		"Hits, by hour\ntime,key\n1,a\n2,b\n",
		"Report,,\n,,\ntime,key,\n1,a,\n,,\n2,b\n",
		"Report\nkey\na\nb\n",
		"sep=|\ntime|key\n1|a\n2|b\n",
		"# key,time\na,1\nb,2\n",
		"note,key\n\"one\n\n\"\"two\"\"\",a\nthree,b\n",
		"note,key\n5\" disk,a\n3\" disk,b\n",
		"KEY,key\n1,a\n2,b\n",
		"time,key\n1,a\ntime,key\n2,b\n",
		"key\tnote\na\t\"two\nlines\"\nb\t\"a\ttab\"\n",
		"key\tnote\na\t\"Quoted\" title\nb\t\"open\n",
	} {
		sample{options: Options{Key: "key"}, format: "csv", keys: "a|b"}.assertKeys(t, "-", content)
	}
}

func TestCSVByNumber(t *testing.T) {
	for _, s := range []sample{
		{content: "1,a\n2,b\n,\n", options: Options{Key: "2"}, keys: "a|b"},
		{content: "1,a\n", options: Options{Key: "2"}, keys: "a"},
		{content: "x,a\ny,b\n", options: Options{Key: "2", NoHeader: true}, keys: "a|b"},
		{content: "1,2\n3,4\n", options: Options{Key: "2", Header: true}, keys: "4"},
		{content: "007\n7\n", keys: "007|7"},
		{content: "key\nkey\n\"a,b\"\n", options: Options{Header: true}, keys: "key|a,b"},
		{content: "1;2,a\n3;4,b\n", options: Options{Key: "2", NoHeader: true, Delimiter: ","}, keys: "a|b"},
		{content: "1¦a,b\n2¦c,d\n", options: Options{Key: "2", Delimiter: "¦"}, keys: "a,b|c,d"},
		{content: "1\t;a\n2\t;b\n", options: Options{Key: "2", Delimiter: "\t"}, keys: ";a|;b"},
		{content: "1 \"a b\" x\n2 c y\n", options: Options{Key: "2", Delimiter: " "}, keys: "a b|c"},
	} {
		s.format = "csv"
		s.assertKeys(t, "a.csv", s.content)
	}
}

func TestHeaderFlagIsRefusedAboveALaterHeader(t *testing.T) {
	for _, titles := range []string{"Site,north\nYear,2027\n\n", "# site, north\n# year, 2027\n"} {
		_, err := readContent(t, Options{Key: "2", Header: true}, "a.csv", titles+"time,key\n1,a\n")
		require.ErrorContains(t, err, "may be a title above the header (time, key)")
	}
}

func TestCSVCountsTitlesAndRowsWithoutKeyAsSkipped(t *testing.T) {
	result, err := readContent(t, Options{Key: "key"}, "a.csv", "Title\ntime,key\n"+strings.Repeat("1,a\n2,\n", maxTitleRows)+"Total: 200\n")
	require.NoError(t, err)
	assert.Equal(t, Counts{FilesRead: 1, LinesRead: maxTitleRows, LinesSkipped: maxTitleRows + 2}, result.Counts)
}

func TestAmbiguousOrMalformedCSVIsRefused(t *testing.T) {
	for _, c := range []struct{ content, key, expected string }{
		{"time,op,lbn\n1,r,2\n", "", "a.csv:1: CSV with 3 columns (time, op, lbn); use --key NAME"},
		{"0,a,3,10,1,get,0\n", "", "--format twitter"},
		{"Title\ntime,op,lbn\n1,r,2\n", "key", `a.csv:2: no column "key" (found time, op, lbn); choose one with --key`},
		{"time,op\n1,key\n2,b\n", "key", `a.csv:1: no column "key"`},
		{"key,key\n1,2\n", "key", "columns 1 and 2 are both named"},
		{"time,lbn\n1,2\n", "2", "--header or --no-header"},
		{"id,2024\n1,2\n", "1", "--header or --no-header"},
		{"a\nb\n", "", "--header or --no-header"},
		{"1,2\n", "3", "no column 3"},
		{"time,key,size\n1,a,2\n2,b\n", "key", "a.csv:3: the row has 2 fields, but the first has 3"},
		{"time,key\n1,a,b\n", "key", "a.csv:2: the row has 3 fields"},
		{"time,key\n1,\n", "key", "no keys in the csv format (lines skipped: 1)"},
		{"time,key\n1,\"a\n2,b\n", "key", "a.csv:2: a quote is not closed"},
		{"time,key\n1,\"a\"b\n", "key", "a.csv:2: text follows a closing quote"},
		{"time,key\n", "key", "no keys in the csv format"},
	} {
		_, err := readContent(t, Options{Key: c.key}, "a.csv", c.content)
		require.ErrorContains(t, err, c.expected)
	}
}
