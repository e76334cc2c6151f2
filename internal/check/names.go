package check

import "github.com/go-json-experiment/json/v1"

// Names is a list of names. In JSON, a single one needs no list around it.
type Names []string

// UnmarshalJSON reads a name or a list of names.
func (n *Names) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*n = Names{""}
		return json.Unmarshal(data, &(*n)[0])
	}
	return json.Unmarshal(data, (*[]string)(n))
}
