package input

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const prose = `A list that moves
each record to the front, as soon as it is found,
learns.

It needs no counters; it forgets quickly.
Others count.
`

var zeroPadding = strings.Repeat("\x00", 12)

// A sample is a clean file, and what it must give. Keys are separated by "|".
type sample struct {
	name, content string
	options       Options
	format, keys  string
}

var textSamples = []sample{
	{"a.txt", "b\n B \n\tb\u00a0\ncafé\n", Options{}, "keys", "b|B|b|café"},
	{"a.keys", "new york\na,b\n", Options{}, "keys", "new york|a,b"},
	{"-", "a,b\nc,d\n", Options{Format: "keys"}, "keys", "a,b|c,d"},
	{"-", " 1\t é  x\n2 b\n", Options{Format: "fields", Key: "2"}, "fields", "é|b"},
	{"a.clf", "h - - [t] \"GET /a HTTP/1.1\" 200 1\nh - - [t] \"PUT /é HTTP/2\" 200 1\n", Options{}, "clf", "/a|/é"},
	{"-", "{\"a\": {\"b\": \"é\"}}\n{\"a.b\": 7}\n", Options{Key: "a.b"}, "jsonl", "é|7"},
	{"-", "get a\nget é\n", Options{Match: "^get (.*)$"}, "match", "a|é"},
	{"names.trace", "x\n007\n", Options{}, "keys", "x|007"},
	{"a.go", "package p // no\nvar _, é = f(\"no\", `no`, 0x1F, 'n') # @ x\n", Options{}, "go", "p|_|é|f|x"},
	{"a.PY", "x_1 = don't—cafe\u0301(2)\n", Options{}, "words", "x_1|don|t|cafe\u0301|2"},
	{"-", prose, Options{Format: "words"}, "words", "A|list|that|moves|each|record|to|the|front|as|soon|as|it|is|found|learns|It|needs|no|counters|it|forgets|quickly|Others|count"},
	{"a.csv", "time,key\n1,a\n2,\"b,c\"\n", Options{Key: "key"}, "csv", "a|b,c"},
	{"-", "#selforg-trace 1\nset\t1\ta\nhit\t1\t\"\"\ndel\t1\tb\nenter\ndef\tc\nuse\td\t0\n", Options{}, "ops", "a||c|d"},
	{"a.lis", "9 3 0 0\n5 0 0 1\n18446744073709551615 1 0 2\n", Options{}, "arc", "9|10|11|18446744073709551615"},
	{"a.trace", "007\n-3\n7\n", Options{}, "lirs", "7|-3|7"},
	{"-", "1\n*\n2\n", Options{}, "lirs", "1|2"},
	{"cluster001", "0,a:b,3,10,1,get,0\n1,c,d,3,10,1,set,60\n", Options{Format: "twitter"}, "twitter", "a:b|c,d"},
}

var binarySamples = []sample{
	{"a.trace", "\x00\x00\x01\x00\xff\xff\xff\xfe", Options{Format: "cache2k"}, "cache2k", "256|-2"},
	{"a.int64", "\xff\xff\xff\xfe\x00\x00\x00\x00", Options{}, "int64", "-8589934592"},
	{"a.trc.bin", "\xff\xfe\x00\x00", Options{}, "cache2k", "-131072"}, // starts as a BOM does
	{"a.oracleGeneral.bin", "time\xff\xff\xff\xff\xff\xff\xff\xff" + zeroPadding, Options{}, "oracleGeneral", "18446744073709551615"},
	{"-", "time\x01\x01\x00\x00\x00\x00\x00\x00" + zeroPadding, Options{Format: "oraclegeneral"}, "oracleGeneral", "257"},
}

func (s sample) assertKeys(t *testing.T, name, content string) {
	t.Helper()
	result, err := readContent(t, s.options, name, content)
	require.NoError(t, err, "%s: %q", name, content)
	assert.Equal(t, s.format, result.format, "%s: %q", name, content)
	assert.Equal(t, s.keys, result.joinKeys(), "%s: %q", name, content)
}

func TestFormatsPlainAndCompressed(t *testing.T) {
	for _, s := range append(binarySamples, textSamples...) {
		s.assertKeys(t, s.name, s.content)
		for extension := range compressors {
			name := s.name
			if name != stdinPath {
				name += extension
			}
			s.assertKeys(t, name, compressContent(t, extension, s.content))
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, s := range textSamples {
		crlf := strings.ReplaceAll(s.content, "\n", "\r\n")
		saved := []string{
			"\ufeff" + s.content, crlf,
			"\n" + strings.ReplaceAll(s.content, "\n", "\n \n"),
		}
		if s.format != "ops" {
			saved = append(saved, strings.ReplaceAll(s.content, "\n", "\r"), strings.TrimSuffix(s.content, "\n"))
		}
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			utf16, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
			require.NoError(t, err)
			saved = append(saved, utf16)
		}
		for _, content := range saved {
			s.assertKeys(t, s.name, content)
		}
	}
}

func TestBytesThatAreNotUTF8AreKept(t *testing.T) {
	for _, format := range []string{"keys", "words", "csv"} {
		for _, bom := range []string{"", "\ufeff"} {
			s := sample{options: Options{Format: format, NoHeader: format == "csv"}, format: format, keys: "caf\xe9|caf\xe8"}
			s.assertKeys(t, "-", bom+"caf\xe9\ncaf\xe8\n")
		}
	}
}

func TestKeysSurviveChunkBoundaries(t *testing.T) {
	var expected []string
	for i := range 40_000 {
		expected = append(expected, fmt.Sprint("語", i, "é"))
	}
	for separator, options := range map[string]Options{"\r\n": {Format: "keys"}, "\r": {Format: "keys"}, "、": {Format: "words"}, "\n": {Match: "(.+)"}} {
		result, err := readContent(t, options, "-", strings.Join(expected, separator))
		require.NoError(t, err)
		assert.Equal(t, expected, result.keys)
	}
}

func TestBadInputNamesLocationAndCause(t *testing.T) {
	for _, c := range []struct{ name, content, format, expected string }{
		{"a.txt", "", "", "a.txt: no keys: the input is empty"},
		{"-", " \n\n", "", "standard input: no keys in the keys format"},
		{"a.go", "// nothing\n", "", "no keys in the go format"},
		{"-", "\x01\x00\x02\x00", "", "binary data"},
		{"a.txt", "\x01\x02\x03abc", "", "binary data"},
		{"a.txt", "\x01\x02\x03abc", "words", "binary data"},
		{"a.txt", strings.Repeat("a\n", chunkSize) + "\x00", "", "a.txt:65537: a NUL byte"},
		{"-", "a,b\n1,2\n", "", "--format keys"},
		{"a.txt", "Report\na\tb\n1\t2\n", "", "--key NAME or --key N"},
		{"-", prose, "", "--format words"},
		{"-", "a\nb|c\n", "", "--delimiter '|'"},
		{"-", "{\"a\":1}\n", "", "--format jsonl"},
		{"cluster001", "0,a,3,10,1,get,0\n", "", "--format twitter"},
		{"a.jsonl", "{\n  \"a\": 1\n}\n", "", "jq -c"},
		{"a.jsonl", "[{\"a\": 1},\n{\"a\": 2}]\n", "", "jq -c"},
		{"a.ops", "#selforg-trace 1\nset\t1\tcounter\nhit\t1\tcoun", "", "a.ops:3: the trace is truncated"},
		{"-", "id,text\n1,\"a\nb\nc\nd\"\n", "csv", "CSV with 2 columns (id, text)"},
		{"-", "1 1 0 0\n2 1 0 1\n", "", "--format arc"},
		{"a.lis", "1 1 0 0\n\n2 1 0\n", "", "a.lis:3: `2 1 0` is not an arc line"},
		{"a.lis", "1 1048577 0 0\n", "", "a.lis:1: count=1048577 is over the limit of 1048576"},
		{"a.lis", "18446744073709551615 2 0 0\n", "", "start=18446744073709551615 + count=2 overflows uint64"},
		{"a.lirs", strings.Repeat("1\r\n", chunkSize) + "x\r\n", "", "a.lirs:65537: `x` is not a 64-bit integer"},
		{"-", "timestamp,key,key_size,value_size,client,op,ttl\n", "twitter", "no keys in the twitter format (lines skipped: 1)"},
		{"a.ops", "#selforg-trace 1\nfly\t1\n", "", "a.ops:2: unknown operation"},
		{"a.ops", "get\t1\ta\n", "", "a.ops:1: a trace starts with"},
		{"a.trace", "\x00\x00\x00\x01\x00", "cache2k", "truncated: record 2 has 1 of its 4 bytes"},
		{"a.oracleGeneral", zeroPadding, "", "truncated: record 1 has 12 of its 24 bytes"},
		{"-", "1\n2\n3\n4\n", "cache2k", "this is text"},
	} {
		_, err := readContent(t, Options{Format: c.format}, c.name, c.content)
		require.ErrorContains(t, err, c.expected)
	}
}

func TestKeyAtAndPastTheLimit(t *testing.T) {
	longest := strings.Repeat("a", maxKeyLength)
	for _, format := range []string{"keys", "words", "go"} {
		result, err := readContent(t, Options{Format: format}, "-", "b\n"+longest+"\r\nc")
		require.NoError(t, err)
		assert.Len(t, result.keys, 3)
		_, err = readContent(t, Options{Format: format}, "-", "b\n"+longest+"a\nc")
		require.ErrorContains(t, err, "standard input:2: ")
		require.ErrorContains(t, err, "limit of 1 MiB")
	}
}

func TestInfiniteLineOrRowIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("reads up to the limits")
	}
	for _, format := range []string{"", "keys", "words", "csv", "ops", "arc", "lirs", "twitter", "clf", "go"} {
		_, err := readPaths(t, Options{Format: format, Stdin: infiniteReader("a")}, "-")
		require.ErrorContains(t, err, "limit of", format)
	}
	openQuote := io.MultiReader(strings.NewReader("key\n\"a\n"), infiniteReader("b\n"))
	_, err := readPaths(t, Options{Key: "key", Stdin: openQuote}, "-")
	require.ErrorContains(t, err, "standard input:2: a quote is not closed")
}
