package infer

import (
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// IgnoreUseless gives a reason to the columns that a network could learn nothing
// from, or only the order of the rows: constants, ids and free text. If indexed,
// the first column is taken to be named as an id.
func (f *File) IgnoreUseless(columns []Column, indexed bool) {
	var counters []*Column
	useful := 0
	for i := range columns {
		c := &columns[i]
		if c.given {
			if c.Reason == "" {
				useful++
			}
			continue
		}
		switch reason := c.useless(isIDName(c.Name) || i == 0 && indexed); {
		case reason != "":
			f.ignore(c, reason)
		case c.countsRows() && !isAxisName(c.Name):
			counters = append(counters, c)
		default:
			useful++
		}
	}
	// With only a target beside it, a counter is the input.
	if useful > 1 {
		for _, c := range counters {
			f.ignore(c, "an id: it numbers the rows")
		}
	}
}

func (f *File) ignore(c *Column, reason string) {
	c.Reason = reason
	if c.Values == nil || c.Missing == len(c.Values) {
		f.Warn("column %.80q is left out (%s)", c.Name, reason)
		return
	}
	f.Warn("column %.80q is left out (%s); set type=%.80s:%s to keep it", c.Name, reason, c.Name, TypeName(c.Kind))

	const proseBytes = 64 // longer, on average, than any id
	size := 0
	for _, label := range c.Categories {
		size += len(label)
	}
	if len(c.Categories) > 1 && size > proseBytes*len(c.Categories) {
		c.Values, c.Categories = nil, nil
	}
}

// useless gives the reason to leave a column out, if there is one.
func (c *Column) useless(namedAsID bool) string {
	if c.Reason != "" {
		return c.Reason
	}
	if c.Missing == len(c.Values) {
		return "empty: no cell has a value"
	}
	// One value with gaps is a box ticked or not, which does tell rows apart.
	first := c.Values[0]
	if c.Missing == 0 && !slices.ContainsFunc(c.Values, func(v float32) bool { return v != first }) {
		return "constant: every row has the same value"
	}
	if c.Kind == cell.Word {
		return c.uselessText(namedAsID)
	}
	if c.Kind == cell.Number && namedAsID && c.holdsManyWholes() {
		return "an id: by its name, and its many different whole numbers"
	}
	return ""
}

// mostLabels is the most categories that are not ids or free text.
const mostLabels = 10_000

func (c *Column) uselessText(namedAsID bool) string {
	// Few labels may be classes even if they hardly repeat, as in a file of ten rows.
	const fewLabels = 20
	n, filled := len(c.Categories), len(c.Values)-c.Missing
	if n > mostLabels || 2*n > filled && (n > fewLabels || n == filled && namedAsID) {
		return fmt.Sprintf("ids or free text: %d different values in %d rows", n, filled)
	}
	return ""
}

// holdsManyWholes tells a customer_id from a class_id, which has few values that each recur.
func (c *Column) holdsManyWholes() bool {
	const many = 100
	seen := map[float64]bool{}
	for row, v := range c.Values {
		if isGap(v) {
			continue
		}
		if float64(v) != math.Trunc(float64(v)) {
			return false
		}
		if len(seen) <= many {
			exact := float64(v)
			if c.Ties != nil {
				exact = WithRest(v, c.Ties[row])
			}
			seen[exact] = true
		}
	}
	return len(seen) > min(many, (len(c.Values)-c.Missing)/2)
}

// countsRows reports whether the column goes up by 1 all the way down, but for a few deleted rows.
func (c *Column) countsRows() bool {
	const fewRows = 10 // fewer may do so by chance
	if c.Kind != cell.Number || len(c.Values) < fewRows || c.Format.Unit != "" {
		return false
	}
	skips := 0
	for row, v := range c.Values[1:] {
		step := float64(v - c.Values[row])
		if row >= 1<<24-1 && step >= 0 { // float32 no longer has every whole number
			continue
		}
		if step != 1 {
			skips++
		}
		if !(step >= 1) || step != math.Trunc(step) || skips > len(c.Values)/fewRows {
			return false
		}
	}
	// Counters start at 0, 1, 1000 or 5001. From elsewhere, it may be years or a sweep of some setting.
	start := c.Zero + float64(c.Values[0])
	return math.Mod(start, 1000) == 0 && start != 2000 || math.Mod(start, 1000) == 1 && start != 2001 || start >= 10_000
}
