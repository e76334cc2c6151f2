package dataset

import (
	"math"
	"slices"
	"strconv"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// Examples gives up to n different values of the column, from its first rows,
// as they were read: a float64 for a number, and otherwise a string.
func (c *Column) Examples(n int) []any {
	var seen []float32
	var examples []any
	const enoughRows = 10_000
	for _, v := range c.Values[:min(len(c.Values), enoughRows)] {
		if len(seen) < n && !isGap(v) && !slices.Contains(seen, v) {
			seen, examples = append(seen, v), append(examples, c.show(v))
		}
	}
	return examples
}

// Range gives the least and the greatest value, in the form of [Column.Examples].
// They are nil for categories, and for a column with no values.
func (c *Column) Range() (least, greatest any) {
	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	for _, v := range c.Values {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	if low > high || c.holds() == Category {
		return nil, nil
	}
	return c.show(low), c.show(high)
}

// show gives a value without the digits that float32 has made up.
func (c *Column) show(v float32) any {
	if c.holds() == Category {
		const longest = 80
		if label := []rune(c.Categories[int(v)]); len(label) > longest {
			return string(label[:longest]) + "…"
		}
		return c.Categories[int(v)]
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64)
	zero, step := c.scale()
	switch c.holds() {
	case Date:
		exact := zero + float64(v)*step
		for _, round := range []float64{secondsPerDay, 3600, 60, 1} {
			if rounded := math.Round(exact/round) * round; float32((rounded-zero)/step) == v {
				return cell.Spell(cell.Date, rounded)
			}
		}
		return cell.Spell(cell.Date, math.Round(exact*1e3)/1e3)
	case Time:
		return cell.Spell(cell.Time, short)
	}
	return zero + short
}
