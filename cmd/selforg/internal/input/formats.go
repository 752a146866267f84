package input

import "strings"

// A Format is one way to find the keys in a file.
type Format struct {
	Name       string
	Summary    string   // what a key is
	extensions []string // in lower case; a file whose name ends in one has this format
	Flags      []string // the flags that apply, besides --format
	isBinary   bool
	isLog      bool // a CR alone is data if the file has LF
	read       func(f *file, out *batcher) error
}

var (
	keysFormat   = &Format{Name: "keys", Summary: "each line", extensions: []string{".keys"}, read: readKeyLines}
	fieldsFormat = &Format{Name: "fields", Summary: "one field between white space; see --key", Flags: []string{"--key", "--header", "--no-header"}, isLog: true, read: readFields}
	csvFormat    = &Format{
		Name: "csv", Summary: "one column; see --key", extensions: []string{".csv", ".tsv"},
		Flags: []string{"--key", "--header", "--no-header", "--delimiter"}, read: readCSV,
	}
	jsonlFormat = &Format{Name: "jsonl", Summary: "one member of each JSON line; see --key", extensions: []string{".jsonl", ".ndjson"}, Flags: []string{"--key"}, isLog: true, read: readJSONLines}
	matchFormat = &Format{Name: "match", Summary: "the first group of --match", Flags: []string{"--match"}, isLog: true, read: readMatches}
	goFormat    = &Format{Name: "go", Summary: "each identifier of Go source", extensions: []string{".go"}, read: readGo}
	wordsFormat = &Format{Name: "words", Summary: "each run of letters, digits and _", extensions: append(codeExtensions, markupExtensions...), read: readWords}
	opsFormat   = &Format{Name: "ops", Summary: "a recorded trace of tables or scopes", extensions: []string{".ops"}, read: readOps}
	lirsFormat  = &Format{Name: "lirs", Summary: "one integer per line", extensions: []string{".lirs"}, read: readLirs}

	oracleFormat = &Format{
		Name: "oracleGeneral", Summary: "libCacheSim's 24-byte records", extensions: []string{".oraclegeneral", ".oraclegeneral.bin"},
		isBinary: true, read: readOracleGeneral,
	}

	// Formats lists every format.
	Formats = []*Format{
		keysFormat, fieldsFormat, csvFormat, jsonlFormat,
		{Name: "clf", Summary: "the request target of each line of an access log", extensions: []string{".clf"}, isLog: true, read: readCLF},
		matchFormat, goFormat, wordsFormat, opsFormat,
		{Name: "arc", Summary: "block ranges of the ARC traces", extensions: []string{".arc", ".lis"}, read: readArc},
		lirsFormat,
		{Name: "twitter", Summary: "Twitter's cache traces", extensions: []string{".twitter"}, read: readTwitter},
		{Name: "cache2k", Summary: "big-endian 32-bit integers", extensions: []string{".cache2k", ".trc.bin"}, isBinary: true, read: readCache2k},
		{Name: "int64", Summary: "big-endian 64-bit integers", extensions: []string{".int64"}, isBinary: true, read: readInt64},
		oracleFormat,
	}
)

// The extensions of source code in languages other than Go, and of markup.
var (
	codeExtensions = strings.Fields(`
		.asm .awk .bash .c .cc .cjs .clj .cpp .cs .css .cxx .dart .el .erl .ex .exs .f90 .fs .groovy
		.h .hh .hpp .hs .java .jl .js .jsx .kt .lisp .lua .m .mjs .ml .mm .nim .pas
		.php .pl .pm .proto .ps1 .py .r .rb .rs .s .scala .scm .sh .sql .swift .tcl .ts .tsx .vue .zig`)
	markupExtensions = strings.Fields(".adoc .htm .html .markdown .md .rst .tex")
)
