package service

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/internal/strictjson"
)

// MaxObjects is the most objects that a JSON body may hold, since two bytes of
// JSON make a whole struct in memory.
const MaxObjects = 2_000_000

// Layers and experts are read as plain lists, so that an error inside keeps its whole path.
var decodeOptions = strictjson.Options(
	json.UnmarshalFromFunc(func(d *jsontext.Decoder, layers *nn.LayerDocuments) error {
		return json.UnmarshalDecode(d, (*[]nn.LayerDocument)(layers))
	}),
	json.UnmarshalFromFunc(func(d *jsontext.Decoder, experts *nn.ExpertDocuments) error {
		return json.UnmarshalDecode(d, (*[]nn.ExpertDocument)(experts))
	}),
)

// Decode reads a request's JSON into the struct that v points to, with [strictjson.Decode].
func Decode(data []byte, v any) error {
	if bytes.Count(data, []byte("{")) > MaxObjects {
		return apperr.Errorf(apperr.TooLarge, "the body holds more than %d objects; send fewer at a time, or send rows as CSV", MaxObjects)
	}
	return invalid(strictjson.Decode(data, v, decodeOptions))
}
