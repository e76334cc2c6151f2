package nn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/netbreed/netbreed/internal/jsonlist"
)

// MarshalJSON writes n's [Document]. Weights read back exactly.
func (n *Network) MarshalJSON() ([]byte, error) {
	d, err := n.Document()
	if err != nil {
		return nil, err
	}
	return json.Marshal(d)
}

// UnmarshalJSON reads a [Document]. An unknown field is an error.
func (n *Network) UnmarshalJSON(data []byte) error {
	var d Document
	if err := strictDecoder(data).Decode(&d); err != nil {
		// Fields from a newer format are better explained by its number.
		if newer := validateFormat(d.Format); newer != nil {
			return newer
		}
		return err
	}
	read, err := d.Network()
	if err == nil {
		*n = *read
	}
	return err
}

func strictDecoder(data []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder
}

// A Vector is a list of numbers. Unlike a plain []float32 it refuses a null
// entry, which is how many programs write NaN, rather than read it as 0.
type Vector []float32

// UnmarshalJSON reads a list of finite numbers.
func (v *Vector) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*[]float32)(v))
	}
	values, _, bad := jsonlist.Append(make(Vector, 0, bytes.Count(data, []byte(","))+1), data, false)
	if bad != nil {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.20s", bad), Type: reflect.TypeFor[float32]()}
	}
	*v = values
	return nil
}

// LayerDocuments lists the layers of one network or expert.
type LayerDocuments []LayerDocument

// UnmarshalJSON reads the list, and stops at the first layer too many.
func (layers *LayerDocuments) UnmarshalJSON(data []byte) error {
	return decodeList(data, "layers", MaxHidden+1, (*[]LayerDocument)(layers))
}

// ExpertDocuments lists the experts of a modular network.
type ExpertDocuments []ExpertDocument

// UnmarshalJSON reads the list, and stops at the first expert too many.
func (experts *ExpertDocuments) UnmarshalJSON(data []byte) error {
	return decodeList(data, "experts", MaxExperts, (*[]ExpertDocument)(experts))
}

// decodeList bounds a list while reading it, since three bytes of JSON make a
// whole struct in memory.
func decodeList[T any](data []byte, name string, limit int, list *[]T) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, list)
	}
	decoder := strictDecoder(data)
	if _, err := decoder.Token(); err != nil {
		return err
	}
	*list = []T{}
	for decoder.More() {
		if len(*list) == limit {
			return fmt.Errorf("%s must list at most %d %s", name, limit, name)
		}
		var item T
		if err := decoder.Decode(&item); err != nil {
			return err
		}
		*list = append(*list, item)
	}
	return nil
}
