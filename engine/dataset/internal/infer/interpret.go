package infer

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// A mixedError says that a column's numbers are not all on one scale.
type mixedError string

func (e mixedError) Error() string { return string(e) }

// interpret settles the style of the values under a reading, or says why there is none.
func (f *File) interpret(s *statistics, r *reading) (err error) {
	for id, v := range r.parsed {
		if v.Kind == r.kind && s.parsed[id].Kind == cell.Word {
			s.note(v, s.texts.Text(id), s.lines[id])
		}
	}
	if clash := s.units.clash(); clash.exists() && r.kind == cell.Number {
		return mixedError(fmt.Sprintf("%s is not in the unit of %.60q on %s; write the column in one unit",
			f.cite(s.Builder, clash), s.units.first.text, f.place(s.units.first.line)))
	}
	switch {
	case r.kind != cell.Time:
		s.style, err = f.settleStyle(s.Builder, r.kind)
	case r.format.Time == minutesFirst:
		s.style = cell.MinutesFirst
	}
	s.measure(r)
	return err
}

// firstStrays gives up to n of the cells that are neither of a reading's kind nor missing.
func (s *statistics) firstStrays(r *reading, n int) (strays []example) {
	for id, v := range r.parsed {
		if v.Kind != r.kind && v.Kind != cell.Mark && v.Kind != cell.Empty && len(strays) < n {
			strays = append(strays, example{string(s.texts.Text(id)), s.lines[id]})
		}
	}
	return strays
}

// warnOfReading says what a reading assumes, and which cells it cannot read.
func (f *File) warnOfReading(s *statistics, r *reading) {
	if r.note != "" {
		f.Warn("column %.80q %s", s.Name, r.note)
	}
	if r.strays == 0 {
		return
	}
	var cited []string
	for _, stray := range s.firstStrays(r, 3) {
		cited = append(cited, fmt.Sprintf("%.40q on %s", stray.text, f.place(stray.line)))
	}
	cells := fmt.Sprintf("%d cells are", r.strays)
	if r.strays == 1 {
		cells = "1 cell is"
	}
	f.Warn("in column %.80q, %s not %s, and so taken as missing: %s%s", s.Name, cells, r.what(), strings.Join(cited, ", "), s.orAsCategory())
}

func (f *File) strayError(s *statistics, r *reading) error {
	stray, what := s.firstStrays(r, 1)[0], r.what()
	if v, _ := strconv.ParseFloat(stray.text, 64); r.kind == cell.Number && math.Abs(v) > math.MaxFloat32 {
		what = "a number between -3.4e38 and 3.4e38"
	}
	fix := fmt.Sprintf("correct the cell, or set missing=%.60s if it marks a missing value", stray.text)
	if f.Records {
		fix = "correct it, or send null if it is missing"
	}
	return fmt.Errorf("%s is not %s; %s%s", f.cite(s.Builder, stray), what, fix, s.orAsCategory())
}

func (r *reading) what() string {
	switch {
	case r.kind == cell.Date:
		return "a date, such as 2024-01-31"
	case r.kind == cell.Time:
		return "a time, such as 08:30"
	case r.format.Unit != "":
		return "a number in " + r.format.Unit
	}
	return "a number"
}

// orAsCategory words the option of keeping a column's cells as they are, where there is one.
func (b *Builder) orAsCategory() string {
	if b.Like != nil {
		return ""
	}
	return fmt.Sprintf("; set type=%.80s:category to keep the cells as they are", b.Name)
}
