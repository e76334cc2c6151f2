package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/infer"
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
	return cell.Spell(kindOf(c.holds()), zero+infer.WithRest(key.value, key.tie)*step)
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
