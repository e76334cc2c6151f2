package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// ignoreUseless marks the columns that a network could learn nothing from, or
// only the order of the rows: constants, ids and free text.
func (r *reading) ignoreUseless(t *Table, given []Type, indexed bool) {
	var counters []*Column
	useful := 0
	for i := range t.Columns {
		c := &t.Columns[i]
		if given[i] != "" {
			if given[i] != Ignored {
				useful++
			}
			continue
		}
		switch reason := c.useless(isIDName(c.Name) || i == 0 && indexed); {
		case reason != "":
			r.ignore(c, reason)
		case c.countsRows() && !isAxisName(c.Name):
			counters = append(counters, c)
		default:
			useful++
		}
	}
	// With only a target beside it, a counter is the input.
	if useful > 1 {
		for _, c := range counters {
			r.ignore(c, "an id: it numbers the rows")
		}
	}
}

func (r *reading) ignore(c *Column, reason string) {
	c.Type, c.Reason = Ignored, reason
	if c.Values == nil || c.Missing == len(c.Values) {
		r.warn("column %.80q is left out (%s)", c.Name, reason)
		return
	}
	r.warn("column %.80q is left out (%s); set type=%.80s:%s to keep it", c.Name, reason, c.Name, c.Holds)

	const proseBytes = 64 // longer, on average, than any id
	size := 0
	for _, label := range c.Categories {
		size += len(label)
	}
	if len(c.Categories) > 1 && size > proseBytes*len(c.Categories) {
		c.Holds, c.Values, c.Categories = Ignored, nil, nil
	}
}

// useless gives the reason to leave a column out, if there is one.
func (c *Column) useless(namedAsID bool) string {
	if c.Type == Ignored {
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
	if c.Type == Category {
		return c.uselessText(namedAsID)
	}
	if c.Type == Number && namedAsID && c.holdsManyWholes() {
		return "an id: by its name, and its many different whole numbers"
	}
	return ""
}

func (c *Column) uselessText(namedAsID bool) string {
	// Few labels may be classes even if they hardly repeat, as in a file of ten rows.
	const fewLabels, mostLabels = 20, 10_000
	n, filled := len(c.Categories), len(c.Values)-c.Missing
	if n > mostLabels || 2*n > filled && (n > fewLabels || n == filled && namedAsID) {
		return fmt.Sprintf("ids or free text: %d different values in %d rows", n, filled)
	}
	return ""
}

// holdsManyWholes tells a customer_id from a class_id, which has few values that each recur.
func (c *Column) holdsManyWholes() bool {
	const many = 100
	seen := map[labelKey]bool{}
	for row, v := range c.Values {
		if isGap(v) {
			continue
		}
		if float64(v) != math.Trunc(float64(v)) {
			return false
		}
		if len(seen) <= many {
			seen[c.key(row)] = true
		}
	}
	return len(seen) > min(many, (len(c.Values)-c.Missing)/2)
}

// countsRows reports whether the column runs 0, 1, 2 or 1, 2, 3 all the way down.
func (c *Column) countsRows() bool {
	const fewRows = 10 // fewer may do so by chance
	if c.Type != Number || len(c.Values) < fewRows || c.Offset != 0 || c.Values[0] != 0 && c.Values[0] != 1 {
		return false
	}
	for row, v := range c.Values {
		if v != float32(int(c.Values[0])+row) {
			return false
		}
	}
	return true
}

// isIDName knows names such as ID, customer_id, PassengerId and Unnamed: 0.
func isIDName(name string) bool {
	words := nameWords(name)
	switch strings.Join(words, " ") {
	case "index", "idx", "key", "row", "rownames", "row names", "row number", "no", "nr", "unnamed 0":
		return true
	}
	return name == "#" || len(words) > 0 && (words[0] == "id" || slices.Contains([]string{"id", "uuid", "guid"}, words[len(words)-1]))
}

// isAxisName knows the names of quantities that are often sampled at 1, 2, 3.
func isAxisName(name string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool {
		switch strings.TrimSuffix(word, "s") {
		case "x", "y", "t", "time", "step", "period", "trend", "age", "epoch", "cycle",
			"second", "minute", "hour", "day", "week", "month", "quarter", "year":
			return true
		}
		return false
	})
}

// nameWords splits a name in snake case, camel case or prose into words in lower case.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
