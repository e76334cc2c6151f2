package service

import (
	"bytes"

	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/internal/strictjson"
)

// MaxObjects is the most objects that a JSON body may hold, since two bytes of
// JSON make a whole struct in memory.
const MaxObjects = 2_000_000

// Decode reads a request's JSON into the struct that v points to, with [strictjson.Decode].
func Decode(data []byte, v any) error {
	if bytes.Count(data, []byte("{")) > MaxObjects {
		return apperr.Errorf(apperr.TooLarge, "the body holds more than %d objects; send fewer at a time, or send rows as CSV", MaxObjects)
	}
	return invalid(strictjson.Decode(data, v))
}
