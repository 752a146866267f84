// Package mapvalue makes a container behave as a Go map does under encoding/json, fmt and
// comparison. It works by reflection, so that it is compiled once and not for each pair of types.
package mapvalue

import (
	"fmt"
	"io"
	"reflect"
)

// Entries is a container, seen without its type parameters.
type Entries interface {
	// VisitEntries calls visit with pointers to copies of each key and value, until it returns false.
	VisitEntries(visit func(key, value any) bool)
}

// Format prints entries as fmt prints a map, in the container's order.
func Format(state fmt.State, verb rune, container any, entries Entries) {
	opening, separator, closing := "map[", " ", "]"
	if verb == 'v' && state.Flag('#') {
		opening, separator, closing = fmt.Sprintf("%T{", container), ", ", "}"
	}
	format, prefix := fmt.FormatString(state, verb), ""
	_, _ = io.WriteString(state, opening) // fmt's own buffer does not fail
	entries.VisitEntries(func(key, value any) bool {
		_, _ = fmt.Fprint(state, prefix, formatElement(format, key), ":", formatElement(format, value))
		prefix = separator
		return true
	})
	_, _ = io.WriteString(state, closing)
}

// formatElement formats *pointer as the only element of an array, and removes the brackets.
// At the top level, fmt would follow a pointer, where it prints the address in a map.
func formatElement(format string, pointer any) string {
	element := reflect.ValueOf(pointer).Elem()
	text := fmt.Sprintf(format, []any{element.Interface()})
	if text[0] == '[' && text[len(text)-1] == ']' {
		return text[1 : len(text)-1]
	}
	return text[len("[]interface {}{") : len(text)-1]
}

// EqualValues compares *a and *b with their method Equal, if they have one that takes their own
// type and returns a bool, and otherwise with [reflect.DeepEqual]. It looks through pointers and
// interfaces for that method, so that a table in a table is compared by its entries.
// compareNested is tried first on each pair of structs, and reports whether it has compared them.
func EqualValues(a, b any, compareNested func(x, y any) (isEqual, isCompared bool)) bool {
	x, y := reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem()
	for x.Type() == y.Type() {
		isIndirect := x.Kind() == reflect.Pointer || x.Kind() == reflect.Interface
		if isIndirect && (x.IsNil() || y.IsNil() || x.Kind() == reflect.Pointer && x.Pointer() == y.Pointer()) {
			break
		}
		if x.Kind() == reflect.Struct {
			if isEqual, isCompared := compareNested(x.Interface(), y.Interface()); isCompared {
				return isEqual
			}
		}
		if method := x.MethodByName("Equal"); method.IsValid() && isEqualMethod(method.Type(), x.Type()) {
			return method.Call([]reflect.Value{y})[0].Bool()
		}
		if !isIndirect {
			break
		}
		x, y = x.Elem(), y.Elem()
	}
	return reflect.DeepEqual(a, b)
}

func isEqualMethod(method, receiver reflect.Type) bool {
	return method.NumIn() == 1 && receiver.AssignableTo(method.In(0)) && method.NumOut() == 1 && method.Out(0).Kind() == reflect.Bool
}
