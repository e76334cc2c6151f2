package dataset

import (
	_ "embed"
	"strings"
)

//go:embed penguins.csv
var penguinsCSV string

// Penguins gives the Palmer penguins table: the species, island, size and sex
// of 344 birds. It is the work of Allison Horst, Alison Hill and Kristen
// Gorman (R package palmerpenguins), and is in the public domain under CC0.
func Penguins() *Table {
	t, err := Read(strings.NewReader(penguinsCSV), ReadOptions{})
	if err != nil {
		panic(err) // the file is part of the program
	}
	return t
}

// Gate gives the truth table of "and", "or" or "xor".
func Gate(name string) (Patterns, bool) {
	y, ok := map[string][]float32{
		"and": {0, 0, 0, 1},
		"or":  {0, 1, 1, 1},
		"xor": {0, 1, 1, 0},
	}[name]
	if !ok {
		return Patterns{}, false
	}
	return Patterns{Inputs: 2, Outputs: 1, X: []float32{0, 0, 0, 1, 1, 0, 1, 1}, Y: y}, true
}
