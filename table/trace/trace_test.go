package trace_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/selforg-go/selforg/internal/seeded"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
	"github.com/selforg-go/selforg/table/trace"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func readAll(r *trace.Reader) (events []trace.Event, err error) {
	for {
		e, err := r.Read()
		if errors.Is(err, io.EOF) {
			return events, nil
		} else if err != nil {
			return events, err
		}
		events = append(events, e)
	}
}

func recordTrace(t require.TestingT, work func(*trace.Recorder)) string {
	var text strings.Builder
	recorder := trace.NewRecorder(&text)
	work(recorder)
	require.NoError(t, recorder.Close())
	return text.String()
}

// testdata/version1.ops stands for the traces that users have kept.
func TestEveryOperationIsWrittenAndReadAsInVersion1(t *testing.T) {
	actual := recordTrace(t, func(r *trace.Recorder) {
		var names table.Table[string, int]
		names.Set("before", 1)
		r.Table(&names)
		names.Get("before")
		table.GetBytes(&names, []byte("tab\there"))
		names.GetOrInsert("", 1)
		names.Update("", func(int, bool) int { return 2 })
		names.Peek("unseen")
		names.Delete(" space")
		names.DeleteFunc(func(key string, _ int) bool { return key == "" })
		names.Clear()

		var stack symtab.Stack[int, int]
		stack.Define(1, 0)
		stack.Enter()
		trace.StackFunc(r, &stack, strconv.Itoa)
		stack.Define(2, 0)
		stack.Lookup(1)
		stack.Leave()

		var root symtab.Scope[string, int]
		root.Define("outer", 0)
		scope := root.Child()
		r.Scope(scope)
		scope.Define("é", 0)
		scope.Child().Get("outer")
	})
	expected, err := os.ReadFile("testdata/version1.ops")
	require.NoError(t, err)
	assert.Equal(t, string(expected), actual)

	events, err := readAll(trace.NewReader(bytes.NewReader(expected)))
	require.NoError(t, err)
	require.Len(t, events, 21)
	assert.Equal(t, trace.Event{Op: trace.Miss, Table: "1", Key: "tab\there", Line: 4}, events[2])
	assert.Equal(t, trace.Event{Op: trace.Use, Key: "1", Line: 15}, events[13])
	assert.Equal(t, trace.Event{Op: trace.Open, Scope: 3, Parent: 2, Line: 21}, events[19])
	assert.Equal(t, trace.Event{Op: trace.UseIn, Key: "outer", Scope: 3, Line: 22}, events[20])
}

func TestAnyKeySurvivesTheRoundTrip(t *testing.T) {
	piece := rapid.SampledFrom([]string{" ", "\t", "\r", "\n", `"`, `\`, "`", "#", "a", "\xff", "\u00a0", "\u2028", "\ufeff", "\ufffd", strings.Repeat("long", 20_000)})
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOfN(piece, 0, 4), func(p []string) string { return strings.Join(p, "") })).Draw(t, "key")
		events, err := readAll(trace.NewReader(strings.NewReader(recordTrace(t, func(r *trace.Recorder) {
			var names table.Table[string, int]
			var scope symtab.Scope[string, int]
			r.Table(&names)
			r.Scope(&scope)
			names.Get(key)
			scope.Get(key)
		}))))
		require.NoError(t, err)
		require.Equal(t, []string{key, key}, []string{events[1].Key, events[2].Key})
	})
}

func TestReaderAcceptsFilesAsPeopleSaveThem(t *testing.T) {
	events, err := readAll(trace.NewReader(strings.NewReader("\ufeff#selforg-trace 1 \r\n\r\nget\t t \ta b \t\r\nleave")))
	require.NoError(t, err)
	assert.Equal(t, []trace.Event{{Op: trace.Get, Table: "t", Key: "a b", Line: 3}, {Op: trace.Leave, Line: 4}}, events)
}

func TestReaderNamesTheLineAndTheCause(t *testing.T) {
	const header = trace.Header + "\n"
	for text, expected := range map[string]string{
		"":                                `line 1: a trace starts with the line "#selforg-trace 1"`,
		"#selforg-trace 2\n":              `line 1: trace version "2" is unknown`,
		"#selforg-trace 1\renter\r":       "line 1: lines end in CR alone",
		header + "hit 1 a\n":              `line 2: unknown operation "hit 1 a"; fields are separated by tabs`,
		header + "enter\ndef\n":           "line 3: wrong number of fields; the form is def KEY or def KEY ID",
		header + "set\t\ta\n":             "line 2: a field is empty",
		header + "use\t\"a\n":             "is not a Go string literal",
		header + "scope\t1\t-1\n":         `line 2: the scope "-1" is not an unsigned integer`,
		header + strings.Repeat("x", 200): "line 2: the line is longer than the limit of 100 bytes",
	} {
		reader := trace.NewReader(strings.NewReader(text))
		reader.MaxLine = 100
		_, err := readAll(reader)
		require.ErrorAs(t, err, new(*trace.SyntaxError))
		require.ErrorContains(t, err, expected)
	}
}

func TestFailedReadIsNotAShorterKey(t *testing.T) {
	truncated := io.MultiReader(strings.NewReader(trace.Header+"\nuse\twhole\nuse\tha"), iotest.ErrReader(io.ErrUnexpectedEOF))
	events, err := readAll(trace.NewReader(truncated))
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.Len(t, events, 1)
}

func TestTruncatedLineIsNeverAnotherEvent(t *testing.T) {
	const text = trace.Header + "\nset\t1\tcounter\ndef\t\"a \"\t12\nclear\t34\n"
	complete, err := readAll(trace.NewReader(strings.NewReader(text)))
	require.NoError(t, err)
	for length := len(trace.Header) + 2; length < len(text); length++ {
		events, err := readAll(trace.NewReader(strings.NewReader(text[:length])))
		assert.Subset(t, complete, events)
		if text[length-1] != '\n' {
			require.ErrorContains(t, err, "the trace is truncated", text[:length])
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add("hit\t1\t\"a\\x00\"\nscope\t1\t0\ndef\ta\t1\n")
	f.Fuzz(func(t *testing.T, body string) {
		events, err := readAll(trace.NewReader(strings.NewReader(trace.Header + "\n" + body)))
		if err != nil {
			require.ErrorAs(t, err, new(*trace.SyntaxError))
		}
		assert.LessOrEqual(t, len(events), strings.Count(body, "\n")+1)
	})
}

func TestWriteErrorIsReported(t *testing.T) {
	reader, writer := io.Pipe()
	require.NoError(t, reader.Close())
	recorder := trace.NewRecorder(writer)
	var names table.Table[string, int]
	recorder.Table(&names)
	for range 20_000 {
		names.Set("key", 1)
	}
	require.ErrorIs(t, recorder.Flush(), io.ErrClosedPipe)
	require.ErrorIs(t, recorder.Close(), io.ErrClosedPipe)
}

func TestSecondStackIsReported(t *testing.T) {
	recorder := trace.NewRecorder(io.Discard)
	recorder.Stack(new(symtab.Stack[string, int]))
	recorder.Stack(new(symtab.Stack[string, int]))
	require.ErrorContains(t, recorder.Close(), "a second Stack")
}

func TestNilRecorderRecordsNothing(t *testing.T) {
	var recorder *trace.Recorder
	var names table.Table[string, int]
	recorder.Table(&names)
	assert.Zero(t, names.Stats().Buckets)
	require.NoError(t, recorder.Close())
}

func TestGoroutinesShareARecorder(t *testing.T) {
	events, err := readAll(trace.NewReader(strings.NewReader(recordTrace(t, func(r *trace.Recorder) {
		var universe symtab.Scope[string, int]
		r.Scope(&universe)
		universe.Freeze()
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				for range 100 {
					universe.Child().Get("x")
				}
			})
		}
		group.Wait()
	}))))
	require.NoError(t, err)
	assert.Len(t, events, 801)
}
