package search

import (
	"testing"

	"github.com/netbreed/netbreed/engine/internal/stored/storedtest"
)

func TestStoredFieldsKeepTheirVersion(t *testing.T) {
	storedtest.Pin(t, version, checkpoint{}, task{}, result{})
}
