package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// keepSpellings gives c what it will need to serve as classes or groups. It must run while the cells are still references.
func (s *statistics) keepSpellings(c *Column, r *reading) {
	if s.direct != cell.Word {
		if r.kind == cell.Date || s.extent.blursWholes() {
			s.keepRests(c, r)
		}
		return
	}

	exact := func(id int) float64 { return valueIn(r.parsed[id], s.style) }
	value := func(id int) float32 { return Measure(exact(id), c.Zero, stepOf(r.kind)) }
	var order []int
	for id, v := range r.parsed {
		if v.Kind == r.kind {
			order = append(order, id)
		}
	}
	if len(order) > s.limit { // as many as would have been stored as values
		return
	}
	labels := s.labels(true)
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(exact(a), exact(b)), strings.Compare(labels[a], labels[b]))
	})
	places := make([]int32, len(r.parsed))
	tied := false
	for i, id := range order {
		if i == 0 || labels[id] != labels[order[i-1]] {
			c.Labels = append(c.Labels, labels[id])
			tied = tied || i > 0 && value(id) == value(order[i-1])
		}
		places[id] = int32(len(c.Labels))
	}
	if tied {
		c.Ties = make([]int32, len(s.cells))
		for row, stored := range s.cells {
			c.Ties[row] = places[referent(stored)]
		}
	}
}

// keepRests keeps long codes and close times apart, where float32 would merge them.
func (s *statistics) keepRests(c *Column, r *reading) {
	step := stepOf(r.kind)
	for row, v := range s.valuesUnder(r) {
		if rest := restOf((v - c.Zero) / step); rest != 0 {
			if c.Ties == nil {
				c.Ties = make([]int32, len(s.cells))
			}
			c.Ties[row] = rest
		}
	}
}
