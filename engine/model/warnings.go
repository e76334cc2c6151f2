package model

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/netbreed/netbreed/engine/dataset"
)

// farOutside is how far beyond its training range a value has to lie for a
// warning, as a share of that range. New rows often pass the ends by a little.
const farOutside = 0.25

// warnings names the columns of t that hold what training never had.
func (m *Model) warnings(t *dataset.Table) []string {
	const most = 20
	var warnings []string
	for i, column := range ColumnsOf(m.Inputs[:len(m.Ranges)], t) {
		r, in := &m.Ranges[i], &m.Inputs[i]
		cells, shift := cellsOf(in, column, t.Rows)
		margin := farOutside * (r.High - r.Low)
		var far, gaps rowCount
		for row, v := range cells {
			if v += shift; math.IsNaN(float64(v)) || v != 0 && v == in.Format.Mark {
				gaps.add(row)
			} else if v < r.Low-margin || v > r.High+margin {
				far.add(row)
			}
		}
		if far.rows > 0 && in.Type != dataset.Category {
			warnings = append(warnings, fmt.Sprintf("column %.80q is far outside its training range of %s to %s in %s; the network has not learnt what happens there",
				in.Name, spell(in, r.Low), spell(in, r.High), far))
		}
		if gaps.rows > 0 && !r.Gaps {
			warnings = append(warnings, fmt.Sprintf("column %.80q is empty in %s, as it never was in training; a middling value stands in", in.Name, gaps))
		}
	}
	return warnings[:min(len(warnings), most)]
}

// A rowCount is how many rows have some trait, and the first that does.
type rowCount struct{ rows, first int }

func (c *rowCount) add(row int) {
	if c.rows++; c.rows == 1 {
		c.first = row
	}
}

func (c rowCount) String() string {
	if c.rows == 1 {
		return fmt.Sprintf("1 row (row %d)", c.first+1)
	}
	return fmt.Sprintf("%d rows (first in row %d)", c.rows, c.first+1)
}

func spell(in *dataset.Input, v float32) string {
	switch {
	case in.Type == dataset.Date:
		return in.Origin.AddDate(0, 0, int(math.Floor(float64(v)))).UTC().Format(time.DateOnly)
	case in.Offset != 0:
		return fmt.Sprintf("%.13g", float64(v)+in.Offset)
	}
	return strconv.FormatFloat(float64(v), 'f', -1, 32)
}
