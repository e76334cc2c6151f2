package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// AsCategory gives the column as classes or groups. Labels are as the file
// spelt them, so 07, 7 and 7.0 are three; only where a column has hundreds of
// distinct numbers or dates (dozens, in a very wide table) are they spelt anew.
// Numbers and dates come in rising order. The result may share memory with c.
func (c *Column) AsCategory() (*Column, error) {
	out := &Column{Name: c.Name, Type: Category, Holds: Category, Missing: c.Missing, Format: Format{Missing: c.Format.Missing}}
	if c.Values == nil {
		return nil, fmt.Errorf("column %.80q was not kept (%s); upload the file again with type=%.80s:category", c.Name, c.Reason, c.Name)
	}
	if c.holds() == Category {
		out.Values, out.Categories = c.Values, c.Categories
		return out, nil
	}

	places := map[labelKey]float32{}
	for row, v := range c.Values {
		if isGap(v) {
			continue
		}
		places[c.key(row)] = 0
		if len(places) > MaxCategories {
			return nil, fmt.Errorf("%w: column %.80q has more than %d distinct values, too many for classes or groups", ErrTooLarge, c.Name, MaxCategories)
		}
	}
	keys := slices.SortedFunc(maps.Keys(places), labelKey.compare)
	out.Categories = c.labels
	for i, key := range keys {
		places[key] = float32(i)
		if c.labels == nil {
			out.Categories = append(out.Categories, c.spell(key))
		}
	}
	out.Values = slices.Clone(c.Values)
	for row, v := range c.Values {
		if !isGap(v) {
			out.Values[row] = places[c.key(row)]
		}
	}
	return out, nil
}

// A labelKey is equal for two cells of a column just if their labels are.
type labelKey struct {
	value float32
	tie   int32
}

func (k labelKey) compare(other labelKey) int {
	return cmp.Or(cmp.Compare(k.value, other.value), cmp.Compare(k.tie, other.tie))
}

func (c *Column) key(row int) labelKey {
	if c.ties == nil {
		return labelKey{value: c.Values[row]}
	}
	return labelKey{c.Values[row], c.ties[row]}
}

// spell labels a cell of a column that kept no labels. There, a tie is what rounding took from the value.
func (c *Column) spell(key labelKey) string {
	zero, step := c.scale()
	return spell(kindOf(c.holds()), zero+withRest(key.value, key.tie)*step)
}

// keepSpellings gives c what AsCategory will need. It must run while the cells are still references.
func (s *survey) keepSpellings(c *Column) {
	zero, step := c.scale()
	if s.direct != cell.Word {
		if s.kind == cell.Date || s.extent.blursWholes() {
			s.keepRests(c)
		}
		return
	}

	value := func(id int) float32 { return measure(s.parsed[id].As[s.style], zero, step) }
	var order []int
	for id, v := range s.parsed {
		if v.Kind == s.kind {
			order = append(order, id)
		}
	}
	labels := s.labels(true)
	slices.SortFunc(order, func(a, b int) int {
		if byValue := cmp.Compare(s.parsed[a].As[s.style], s.parsed[b].As[s.style]); byValue != 0 {
			return byValue
		}
		return strings.Compare(labels[a], labels[b])
	})
	places := make([]int32, len(s.parsed))
	tied := false
	for i, id := range order {
		if i == 0 || labels[id] != labels[order[i-1]] {
			c.labels = append(c.labels, labels[id])
			tied = tied || i > 0 && value(id) == value(order[i-1])
		}
		places[id] = int32(len(c.labels))
	}
	if tied {
		c.ties = make([]int32, len(s.cells))
		for row, stored := range s.cells {
			c.ties[row] = places[referent(stored)]
		}
	}
}

// keepRests keeps long codes and close times apart, where float32 would merge them.
func (s *survey) keepRests(c *Column) {
	zero, step := c.scale()
	for row, stored := range s.cells {
		v := zero
		if id := referent(stored); id < 0 {
			v = s.exact(row, stored)
		} else if s.parsed[id].Kind == s.kind {
			v = s.parsed[id].As[s.style]
		}
		if rest := restOf((v - zero) / step); rest != 0 {
			if c.ties == nil {
				c.ties = make([]int32, len(s.cells))
			}
			c.ties[row] = rest
		}
	}
}

// scale gives the number, or the Unix time, for which Values has 0, and what each 1 more adds.
func (c *Column) scale() (zero, step float64) {
	if c.holds() == Date {
		return float64(c.Origin.Unix()), secondsPerDay
	}
	return c.Offset, 1
}

// holds is Holds, which a column made by hand may leave to Type.
func (c *Column) holds() Type { return cmp.Or(c.Holds, c.Type) }
