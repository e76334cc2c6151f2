package service

import (
	"slices"
	"sync"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/store"
)

// Penguins is the id of the built-in table. An upload of the same name hides it, as it would any older table.
const (
	Penguins     = "ds_penguins"
	penguinsName = "penguins"
)

// builtIns returns the built-in datasets as records, as if they were stored.
var builtIns = sync.OnceValue(func() []store.Dataset {
	record := func(id, name string, d Dataset) store.Dataset {
		d.BuiltIn = true
		description, _ := json.Marshal(d) // strings and whole numbers cannot fail
		return store.Dataset{ID: id, Name: name, Description: description}
	}
	records := []store.Dataset{record(Penguins, penguinsName, describeTable(dataset.Penguins()))}
	for _, name := range []string{"and", "or", "xor"} {
		gate, _ := dataset.Gate(name)
		records = append(records, record(name, name, Dataset{Rows: gate.Len(), Columns: []Column{}, Warnings: []string{}, Patterns: true}))
	}
	return records
})

func indexOfBuiltIn(id string) int {
	return slices.IndexFunc(builtIns(), func(d store.Dataset) bool { return d.ID == id })
}
