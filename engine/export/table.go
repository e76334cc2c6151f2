package export

import (
	"math"
	"strconv"
	"strings"
)

// A table is a constant array in a program.
type table struct {
	Name     string
	Type     string // as Go spells it
	Len      int
	size     int // of one element
	floats   []float32
	integers []int32
}

func floatTable(name string, values []float32) *table {
	return &table{Name: name, Type: "float32", Len: len(values), size: 4, floats: values}
}

func signedTable(name string, size int, values []int32) *table {
	return &table{Name: name, Type: "int" + strconv.Itoa(8*size), Len: len(values), size: size, integers: values}
}

// indexTable holds values from 0 to limit in the narrowest type that can.
func indexTable(name string, limit int, values []int32) *table {
	t := signedTable(name, indexSize(limit), values)
	t.Type = "u" + t.Type
	return t
}

func indexSize(limit int) int {
	switch {
	case limit <= math.MaxUint8:
		return 1
	case limit <= math.MaxUint16:
		return 2
	}
	return 4
}

func (t *table) bytes() int { return t.Len * t.size }

// Rows prints the elements, a few to a line, so that they read back exactly.
func (t *table) Rows(floatSuffix string) []string {
	const lineLength = 96
	var rows []string
	var line []byte
	for i := range t.Len {
		if len(line) > 0 {
			line = append(line, ' ')
		}
		if t.floats != nil {
			line = append(append(line, floatLiteral(t.floats[i])...), floatSuffix...)
		} else {
			line = strconv.AppendInt(line, int64(t.integers[i]), 10)
		}
		line = append(line, ',')
		if len(line) > lineLength || i == t.Len-1 {
			rows = append(rows, string(line))
			line = line[:0]
		}
	}
	return rows
}

func floatLiteral(v float32) string {
	text := strconv.FormatFloat(float64(v), 'g', -1, 32)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

// take appends element i of from.
func (t *table) take(from *table, i int) {
	if t.Len++; from.floats != nil {
		t.floats = append(t.floats, from.floats[i])
	} else {
		t.integers = append(t.integers, from.integers[i])
	}
}

// sparse returns the weights that are not zero, and for each node their count
// followed by their inputs. It returns nil if that would save nothing.
func sparse(dense *table, inputs int, name string) (values, links *table) {
	isLive := func(i int) bool {
		if dense.floats != nil {
			return dense.floats[i] != 0
		}
		return dense.integers[i] != 0
	}
	var live int
	for i := range dense.Len {
		if isLive(i) {
			live++
		}
	}
	nodes := dense.Len / inputs
	if max(live, 1)*dense.size+(max(live, 1)+nodes)*indexSize(inputs) >= dense.bytes() {
		return nil, nil
	}
	values = &table{Name: dense.Name, Type: dense.Type, size: dense.size}
	var indices []int32
	for node := range nodes {
		count := len(indices)
		indices = append(indices, 0)
		for input := range inputs {
			// The very first weight stands in where there is none, since C has no empty arrays.
			if i := node*inputs + input; isLive(i) || live == 0 && i == 0 {
				values.take(dense, i)
				indices = append(indices, int32(input))
				indices[count]++
			}
		}
	}
	return values, indexTable(name+"_links", inputs, indices)
}
