// Package trace records what a program does to its tables and scopes, and reads
// such a recording back. `selforg replay` shows which rule suits it.
//
// A trace is text. Its first line is [Header], and every other line has fields
// separated by tabs and ends in a newline:
//
//	hit|miss|get|set|del TABLE KEY   a table; hit and miss are lookups with their result
//	clear TABLE
//	enter, leave, def KEY, use KEY   a stack of scopes
//	scope ID PARENT                  linked scopes, where 0 is the root
//	def KEY ID, use KEY ID
//
// A key is written as a Go string literal if it is empty, starts with a double
// quote, has space at either end, or holds control characters or invalid UTF-8.
package trace

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Header is the first line of a trace. Its number is the version of the format.
const Header = headerName + " 1"

const headerName = "#selforg-trace"

// An Op is the kind of an [Event].
type Op uint8

// The operations on a table, which have Table and, except for Clear, Key.
const (
	Hit Op = iota
	Miss
	Get // a lookup whose result was not recorded
	Set
	Delete
	Clear
)

// The operations on a stack of scopes. Define and Use have Key.
const (
	Enter Op = iota + Clear + 1
	Leave
	Define
	Use
)

// The operations on linked scopes, which have Scope. Open has Parent too, and the
// others have Key.
const (
	Open Op = iota + Use + 1
	DefineIn
	UseIn
)

// A layout is an operation's name and its fields, a letter each: Table, Key, Scope, Parent.
type layout struct{ name, fields string }

var layouts = [...]layout{
	Hit: {"hit", "TK"}, Miss: {"miss", "TK"}, Get: {"get", "TK"}, Set: {"set", "TK"}, Delete: {"del", "TK"}, Clear: {"clear", "T"},
	Enter: {"enter", ""}, Leave: {"leave", ""}, Define: {"def", "K"}, Use: {"use", "K"},
	Open: {"scope", "SP"}, DefineIn: {"def", "KS"}, UseIn: {"use", "KS"},
}

// String returns the operation's name in a trace.
func (op Op) String() string { return layouts[op].name }

// HasKey reports whether events of this kind have a Key.
func (op Op) HasKey() bool { return strings.IndexByte(layouts[op].fields, 'K') >= 0 }

// An Event is one line of a trace.
type Event struct {
	Op            Op
	Table         string // a name that is only compared; a Recorder uses numbers
	Key           string
	Scope, Parent uint64
	Line          int // where a Reader found the event; the header is line 1
}

func (e Event) appendLine(b []byte) []byte {
	b = append(b, e.Op.String()...)
	for _, field := range layouts[e.Op].fields {
		b = append(b, '\t')
		switch field {
		case 'T':
			b = append(b, e.Table...)
		case 'K':
			b = appendKey(b, e.Key)
		case 'S':
			b = strconv.AppendUint(b, e.Scope, 10)
		case 'P':
			b = strconv.AppendUint(b, e.Parent, 10)
		}
	}
	return append(b, '\n')
}

func appendKey(b []byte, key string) []byte {
	if key == "" || key[0] == '"' || len(strings.TrimSpace(key)) < len(key) ||
		strings.ContainsFunc(key, unicode.IsControl) || !utf8.ValidString(key) {
		return strconv.AppendQuote(b, key)
	}
	return append(b, key...)
}
