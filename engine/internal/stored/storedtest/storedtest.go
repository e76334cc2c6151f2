// Package storedtest keeps stored structs from changing under an old version.
package storedtest

import (
	"encoding"
	"encoding/gob"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

// Pin fails unless the fields of values, at any depth, are those that testdata
// lists for the version. For a version that has no list yet, it writes one.
func Pin(t *testing.T, version int, values ...any) {
	var fields strings.Builder
	for _, v := range values {
		describe(&fields, "", reflect.TypeOf(v))
		fields.WriteString("\n")
	}
	path := fmt.Sprintf("testdata/stored_v%d.txt", version)
	pinned, err := os.ReadFile(path)
	switch {
	case os.IsNotExist(err):
		t.Errorf("wrote %s, which is to be committed: %v", path, os.WriteFile(path, []byte(fields.String()), 0o644))
	case string(pinned) != fields.String():
		t.Errorf("the fields are not those of %s, so they need a new version:\n%s", path, &fields)
	}
}

func describe(out *strings.Builder, path string, t reflect.Type) {
	pointer := reflect.PointerTo(t)
	switch {
	case pointer.Implements(reflect.TypeFor[gob.GobEncoder]()), pointer.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()):
		fmt.Fprintln(out, path, "bytes")
	case t.Kind() == reflect.Pointer:
		describe(out, path, t.Elem())
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		describe(out, path+"[]", t.Elem())
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			describe(out, path+"."+field.Name, field.Type)
		}
	default:
		fmt.Fprintln(out, path, t.Kind())
	}
}
