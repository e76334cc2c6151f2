package strictjson

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// decodeRows reads the rows of a table. A number keeps its text, as it may be a label.
func decodeRows(d *jsontext.Decoder, rows *[]map[string]any) error {
	if d.PeekKind() != '[' {
		return json.SkipFunc // leaves null, and the wording of an error, to the default
	}
	_, err := d.ReadToken()
	if err != nil {
		return err
	}
	*rows = []map[string]any{}
	var columns []string
	for kind := d.PeekKind(); kind != ']'; kind = d.PeekKind() {
		if kind != '{' && kind != 0 { // 0 is bad syntax, which the next read reports
			return cellErrorf("[%d] must be an object from column to cell; got %s", len(*rows), describeKind(kind))
		}
		row := make(map[string]any, len(columns))
		if columns, err = decodeRow(d, row, columns); err != nil {
			return err
		}
		*rows = append(*rows, row)
	}
	_, err = d.ReadToken()
	return err
}

// decodeRow fills in row, and returns its columns in order. Given those of the
// row before, it reuses their names instead of allocating each again.
func decodeRow(d *jsontext.Decoder, row map[string]any, before []string) ([]string, error) {
	if _, err := d.ReadToken(); err != nil {
		return nil, err
	}
	columns := before[:0]
	for i := 0; ; i++ {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '}' {
			return columns, err
		}
		if i < len(before) && token.String() == before[i] {
			columns = append(columns, before[i])
		} else {
			columns = append(columns, token.String())
		}
		if row[columns[i]], err = decodeCell(d); err != nil {
			return nil, err
		}
	}
}

func decodeCell(d *jsontext.Decoder) (any, error) {
	if kind := d.PeekKind(); kind == '[' || kind == '{' {
		nested, err := d.ReadValue() // refused later, unless its column is an extra one
		return nested.Kind(), err
	}
	token, err := d.ReadToken()
	switch token.Kind() {
	case '0':
		return jsonv1.Number(token.String()), err
	case '"':
		return token.String(), err
	case 't', 'f':
		return token.Bool(), err
	}
	return nil, err
}
