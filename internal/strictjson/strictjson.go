// Package strictjson decodes the JSON that users write. It refuses whatever it
// would have to ignore, and its errors name the field and what it should hold.
package strictjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/internal/spelling"
)

var options = json.JoinOptions(json.RejectUnknownMembers(true), json.WithUnmarshalers(json.JoinUnmarshalers(
	json.UnmarshalFunc(func(data []byte, rows *[][]float32) (err error) {
		*rows, err = Matrix[float32](data, false)
		return err
	}),
	json.UnmarshalFromFunc(decodeRows),
)))

// Decode reads one JSON value into the struct that v points to. An unknown or
// repeated field, a value of the wrong type and anything after the value are errors.
func Decode(data []byte, v any) error {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the body is empty; send a JSON object")
	}
	err := json.Unmarshal(data, v, options)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return syntaxError(syntax, data)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return semanticError(semantic)
	}
	return err
}

func syntaxError(e *jsontext.SyntacticError, data []byte) error {
	switch {
	case errors.Is(e, jsontext.ErrDuplicateName):
		return fmt.Errorf("%s is given twice; keep one", fieldPath(e.JSONPointer))
	case errors.Is(e, io.ErrUnexpectedEOF):
		return fmt.Errorf("the JSON ends too soon, inside %s; close its brackets and quotes", fieldPath(e.JSONPointer))
	}
	before := data[:min(int(e.ByteOffset), len(data))]
	line := bytes.Count(before, []byte("\n")) + 1
	column := len(before) - bytes.LastIndexByte(before, '\n')
	return fmt.Errorf("the body is not valid JSON at line %d, column %d: %w", line, column, e.Err)
}

func semanticError(e *json.SemanticError) error {
	path := fieldPath(e.JSONPointer)
	if cell, ok := errors.AsType[*cellError](e); ok {
		return fmt.Errorf("%s%w", path, cell)
	}
	if entry, ok := errors.AsType[*jsonv1.UnmarshalTypeError](e); ok {
		return fmt.Errorf("%s must be %s; got %s", path, describeType(e.GoType), entry.Value)
	}
	switch {
	case errors.Is(e, json.ErrUnknownName):
		return fmt.Errorf("%s is not a field; %s", path, spelling.Hint(e.JSONPointer.LastToken(), fieldNames(e.GoType)))
	case errors.Is(e, strconv.ErrRange):
		return fmt.Errorf("%s is out of range; got %.40s", path, e.JSONValue)
	case e.Err != nil && !errors.Is(e, strconv.ErrSyntax):
		return fmt.Errorf("%s: %w", path, e.Err)
	case len(e.JSONValue) > 0:
		return fmt.Errorf("%s must be %s; got %.40s", path, describeType(e.GoType), e.JSONValue)
	}
	return fmt.Errorf("%s must be %s; got %s", path, describeType(e.GoType), describeKind(e.JSONKind))
}

// fieldPath turns /layers/0/weights into layers[0].weights.
func fieldPath(pointer jsontext.Pointer) string {
	var path strings.Builder
	for token := range pointer.Tokens() {
		if index, err := strconv.Atoi(token); err == nil {
			fmt.Fprintf(&path, "[%d]", index)
		} else {
			fmt.Fprintf(&path, ".%.60s", token)
		}
	}
	if path.Len() == 0 {
		return "the body"
	}
	return fmt.Sprintf("%.200s", strings.TrimPrefix(path.String(), "."))
}

func fieldNames(t reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return "a whole number"
	case reflect.Uint, reflect.Uint32, reflect.Uint64:
		return "a whole number from 0 up"
	case reflect.Array:
		return fmt.Sprintf("a list of %d items, each %s", t.Len(), describeType(t.Elem()))
	case reflect.Slice:
		return "a list, each item " + describeType(t.Elem())
	case reflect.Pointer:
		return describeType(t.Elem())
	}
	return "an object"
}

func describeKind(k jsontext.Kind) string {
	switch k {
	case '"':
		return "a string"
	case '[':
		return "a list"
	case '{':
		return "an object"
	case 't', 'f', 'n':
		return k.String()
	}
	return "a number"
}
