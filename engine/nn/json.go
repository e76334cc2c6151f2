package nn

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/internal/jsonlist"
)

// MarshalJSON writes n's [Document]. Weights read back exactly.
func (n *Network) MarshalJSON() ([]byte, error) {
	d, err := n.Document()
	if err != nil {
		return nil, err
	}
	return jsonv1.Marshal(d)
}

// UnmarshalJSON reads a [Document]. An unknown field is an error.
func (n *Network) UnmarshalJSON(data []byte) error {
	var d Document
	// Fields from a newer format are better explained by its number.
	if err := json.Unmarshal(data, &d, json.RejectUnknownMembers(true)); err != nil && d.Format <= Format {
		return err
	}
	read, err := d.Network()
	if err == nil {
		*n = *read
	}
	return err
}

// A Vector is a list of numbers. Unlike a plain []float32 it refuses a null
// entry, which is how many programs write NaN, rather than read it as 0.
type Vector []float32

// UnmarshalJSON reads a list of finite numbers.
func (v *Vector) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return jsonv1.Unmarshal(data, (*[]float32)(v))
	}
	values, _, bad := jsonlist.Append(make(Vector, 0, bytes.Count(data, []byte(","))+1), data, false)
	if bad != nil {
		return &jsonv1.UnmarshalTypeError{Value: fmt.Sprintf("%.20s", bad), Type: reflect.TypeFor[float32]()}
	}
	*v = values
	return nil
}

// LayerDocuments lists the layers of one network or expert.
type LayerDocuments []LayerDocument

// UnmarshalJSONFrom reads the list, and stops at the first layer too many.
func (layers *LayerDocuments) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	return decodeList(d, "layers", MaxHidden+1, (*[]LayerDocument)(layers))
}

// ExpertDocuments lists the experts of a modular network.
type ExpertDocuments []ExpertDocument

// UnmarshalJSONFrom reads the list, and stops at the first expert too many.
func (experts *ExpertDocuments) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	return decodeList(d, "experts", MaxExperts, (*[]ExpertDocument)(experts))
}

// decodeList bounds a list while reading it, since three bytes of JSON make a
// whole struct in memory.
func decodeList[T any](d *jsontext.Decoder, name string, limit int, list *[]T) error {
	if d.PeekKind() != '[' {
		return json.UnmarshalDecode(d, list)
	}
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for *list = []T{}; d.PeekKind() != ']'; {
		if len(*list) == limit {
			return fmt.Errorf("there may be at most %d %s", limit, name)
		}
		var item T
		if err := json.UnmarshalDecode(d, &item); err != nil {
			return err
		}
		*list = append(*list, item)
	}
	_, err := d.ReadToken()
	return err
}
