package input

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each file in testdata stands for a kind of file that people have.
func TestRealisticFiles(t *testing.T) {
	for _, c := range []struct {
		name         string
		options      Options
		keys         string
		linesSkipped int64
		message      string // if the file is refused
	}{
		{name: "int64-keys.trace", message: "--format cache2k for 32-bit keys, --format int64 for 64-bit keys"},
		{name: "int64-keys.trace", options: Options{Format: "int64"}, keys: "7|8|7"},
		{name: "space-columns.trace", message: "--format fields --key N"},
		{name: "space-columns.trace", options: Options{Key: "1", NoHeader: true}, message: "is not CSV; use --format fields"},
		{name: "space-columns.trace", options: Options{Format: "fields", Key: "2"}, keys: "7|8|7"},
		{name: "access.log", message: "--format clf"},
		{name: "access.log", options: Options{Format: "clf"}, keys: "/a|/b?page=2|/a", linesSkipped: 1},
		{name: "app.jsonl", message: "--key http.url"},
		{name: "app.jsonl", options: Options{Key: "http.url"}, keys: "/a|/b|/a", linesSkipped: 1},
		{name: "monitor.log", message: "--match REGEXP"},
		{name: "monitor.log", options: Options{Match: `"GET" "([^"]*)"`}, keys: "item:1|item:2|item:1", linesSkipped: 1},
		{name: "title-comma.csv", options: Options{Key: "name"}, keys: "a|b|a", linesSkipped: 1},
		{name: "title-comma.csv", options: Options{Key: "2", Header: true}, message: "may be a title above the header (time, name)"},
		{name: "comment-header.csv", options: Options{Key: "3", Header: true}, keys: "A|B|A"},
		{name: "empty-cell.csv", options: Options{Key: "user"}, keys: "a|b|a", linesSkipped: 1},
		{name: "json-column.tsv", options: Options{Key: "name"}, keys: "a|b|a"},
		{name: "stray-quotes.tsv", options: Options{Key: "name"}, keys: "a|b|a"},
		{name: "padded.keys.gz", keys: "a|b|a"},
		{name: "skippable.keys.zst", keys: "a|b|a"},
		{name: "gzip-magic.oracleGeneral", keys: "7|8|7"},
	} {
		result, err := readPaths(t, c.options, filepath.Join("testdata", c.name))
		if c.message != "" {
			require.ErrorContains(t, err, c.message, c.name)
			continue
		}
		require.NoError(t, err, c.name)
		assert.Equal(t, c.keys, result.joinKeys(), c.name)
		assert.Equal(t, c.linesSkipped, result.LinesSkipped, c.name)
	}
}

func TestJSONLinesNeedNoFileName(t *testing.T) {
	content, err := os.ReadFile("testdata/app.jsonl")
	require.NoError(t, err)
	sample{options: Options{Key: "http.url"}, format: "jsonl", keys: "/a|/b|/a"}.assertKeys(t, "app.log", string(content))
}

func TestFindRequestTarget(t *testing.T) {
	for request, expected := range map[string]string{
		`"GET /a?b=c HTTP/1.1" 200 1`:               "/a?b=c",
		`"GET /a" 200 1`:                            "/a",
		`"GET /a b HTTP/1.0" 400 0`:                 "/a b",
		`"GET /\"a\" HTTP/1.1" 404 0 "-" "x"`:       `/\"a\"`,
		`"GET /a\\" 404 0 "-" "x"`:                  `/a\\`,
		`"CONNECT example.org:443 HTTP/1.1" 405 0`:  "example.org:443",
		`"VERSION-CONTROL /a HTTP/1.1" 405 0`:       "/a",
		`"" 400 0 "GET /referrer HTTP/1.1"`:         "",
		`"\x16\x03\x01 \x00 \xfc" 400 0`:            "",
		`"GET  HTTP/1.1" 400 0`:                     "",
		`"GET HTTP/1.1" 400 0`:                      "",
		`"SSH-2.0-client version" 400 0`:            "",
		`"GET /truncated-at-the-end-of-the-log HTT`: "",
	} {
		assert.Equal(t, expected, findRequestTarget(`example.org:443 ::1 - "" [03/Jan/2027:09:00:01 +0000] `+request), request)
	}
}

func TestMemberFinder(t *testing.T) {
	finder := &memberFinder{path: "a.b"}
	for line, expected := range map[string]string{
		` { "x": {"b": 1}, "a" : { "b" : "v" } } `: "v",
		`{"a.b": "flat"}`:                          "flat",
		`{"\u0061": {"b": "\u00e9\n"}}`:            "é\n",
		`{"a": {"b": 18446744073709551617}}`:       "18446744073709551617",
		`{"a": {"b": false}}`:                      "false",
		`{"a": {"b": 1, "b": 2}}`:                  "2",
		`{"a": {"b": "\ud800"}}`:                   `\ud800`,
		"{\"a\": {\"b\": \"caf\xe9\"}}":            "caf\xe9",
		`{"a": {"b": null}}`:                       "",
		`{"a": {"b": {"c": 1}}}`:                   "",
		`{"a": [{"b": 1}], "ab": 1, "A.b": 1}`:     "",
		`{"a": {"b": "v"}, "truncated": "x`:        "",
		`{"a": {"b": "v"}} {"a": {"b": "w"}}`:      "",
		`goroutine 1 [running]:`:                   "",
	} {
		assert.Equal(t, expected, finder.findKey(line), line)
	}
}

func TestLinesWithoutKeyAreCounted(t *testing.T) {
	for _, c := range []struct {
		options Options
		content string
	}{
		{Options{Format: "fields", Key: "2", Header: true}, "time key\n1 a\n\nshort\n"},
		{Options{Match: `key=(\w*)`}, "key=a\n\nkey=\n"},
		{Options{Match: `(a)|b`}, "a\nb\n"},
		{Options{Key: "key"}, "{\"key\":\"a\"}\n\n{\"key\":\"\"}\n"},
		{Options{Format: "twitter"}, "timestamp,key,key_size,value_size,client,op,ttl\n0,a,1,1,1,get,0\n"},
	} {
		result, err := readContent(t, c.options, "-", c.content)
		require.NoError(t, err, c.content)
		assert.Equal(t, "a", result.joinKeys(), c.content)
		assert.Equal(t, Counts{FilesRead: 1, LinesRead: 1, LinesSkipped: 1}, result.Counts, c.content)
	}
}

func FuzzFindField(f *testing.F) {
	f.Add(" a\t\tb  c ", uint8(1))
	f.Add("a", uint8(3))
	f.Fuzz(func(t *testing.T, line string, index uint8) {
		expected := ""
		if fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' }); int(index) < len(fields) {
			expected = fields[index]
		}
		require.Equal(t, expected, findField(line, int(index)+1))
	})
}

func TestCRInsideALogLineDoesNotSplitIt(t *testing.T) {
	const request = `h - - [t] "GET /a HTTP/1.1" 200 1 `
	for _, c := range []struct {
		options    Options
		line, keys string
	}{
		{Options{Format: "fields", Key: "2"}, "1 a text\rmore text", "a|a"},
		{Options{Format: "clf"}, request + "\"agent\r1\"", "/a|/a"},
		{Options{Format: "jsonl", Key: "id"}, "{\"id\":\r\"a\"}", "a|a"},
		{Options{Match: `id=(\w+)$`}, "id=b\rid=a", "a|a"},
	} {
		result, err := readContent(t, c.options, "app.log", c.line+"\r\n"+c.line+"\n")
		require.NoError(t, err)
		assert.Equal(t, c.keys, result.joinKeys())
		assert.Zero(t, result.LinesSkipped)
	}
}
