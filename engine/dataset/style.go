package dataset

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// styles words the two ways of reading a kind of cell.
type styles struct {
	option   string
	names    []string // the option's values, by cell.Style
	meanings []string
}

func numberStyles() styles {
	return styles{"decimal", []string{"point", "comma"}, []string{"a decimal point", "a decimal comma"}}
}

func dateStyles() styles {
	return styles{"dates", []string{"dmy", "mdy"}, []string{"the day first", "the month first"}}
}

func (s styles) named(name string) (cell.Style, bool) {
	i := slices.Index(s.names, name)
	return cell.Style(max(i, 0)), i >= 0
}

// A witness is the first cell that showed something.
type witness struct {
	text string // "" if there is none
	line int
}

func (w witness) exists() bool { return w.text != "" }

func (w *witness) note(text []byte, line int) {
	if !w.exists() {
		*w = witness{string(text), line}
	}
}

// evidence is what a column's numbers, or its dates, show of their style.
type evidence struct {
	only     [2]witness // cells that fit one style alone
	doubtful witness    // a cell that reads differently in the two
	marks    [2]bool    // whether points, and commas, occur

	// Doubtful cells are stored as values once there are grounds for a style.
	assumed, relied bool
	assumption      cell.Style
}

func (e *evidence) note(v cell.Value, text []byte, line int) {
	switch {
	case v.As[0] == v.As[1]:
		return
	case !v.Fits(1):
		e.only[0].note(text, line)
	case !v.Fits(0):
		e.only[1].note(text, line)
	default:
		e.doubtful.note(text, line)
	}
	for s := range cell.Style(2) {
		e.marks[s] = e.marks[s] || bytes.IndexByte(text, s.DecimalMark()) >= 0
	}
}

// shown gives the style that the cells show, if they show one and not both.
func (e *evidence) shown() (cell.Style, bool) {
	if e.only[0].exists() {
		return 0, !e.only[1].exists()
	}
	return 1, e.only[1].exists()
}

// styleFor gives the style in which to store a cell now, if there are grounds for one.
func (e *evidence) styleFor(v cell.Value) (cell.Style, bool) {
	switch {
	case !v.Fits(0):
		return 1, true
	case !v.Fits(1) || v.As[0] == v.As[1]:
		return 0, true
	}
	e.relied = e.relied || e.assumed
	return e.assumption, e.assumed
}

// grounds are how sure the choice of a style is.
type grounds int

const (
	noGrounds grounds = iota
	byCustom          // files with commas between cells have decimal points
	forSure
)

// chooseStyle takes the first answer from: the option, the column's own cells,
// the table that it is read like (unless the file is plainly written otherwise),
// the file's other columns, and custom.
func (r *reading) chooseStyle(d *draft, kind cell.Kind) (cell.Style, grounds) {
	words, option, hint := numberStyles(), r.options.Decimal, d.hint.Decimal
	if kind == cell.Date {
		words, option, hint = dateStyles(), r.options.Dates, d.hint.Dates
	}
	e := d.evidence(kind)
	if style, ok := words.named(option); ok {
		return style, forSure
	}
	if style, ok := e.shown(); ok {
		return style, forSure
	}
	others := r.shown[kind]
	// That 1,5 was a number in training does not make 1.234 a thousand, unless thousands were marked too.
	if style, ok := words.named(hint); ok && (kind == cell.Date || d.hint.Grouped || !e.marks[1-style]) {
		if others[1-style] && !others[style] {
			return style, noGrounds
		}
		return style, forSure
	}
	if others[0] != others[1] {
		if others[0] {
			return 0, forSure
		}
		return 1, forSure
	}
	if kind == cell.Number && r.commas {
		return cell.DecimalPoint, byCustom
	}
	return 0, noGrounds
}

// weighEvidence pools what the columns show so far, and lets large columns act on it.
func (r *reading) weighEvidence() {
	r.shown = [cell.Kinds][2]bool{}
	for _, d := range r.drafts {
		for _, kind := range []cell.Kind{cell.Number, cell.Date} {
			// Numbers among many words, such as versions, say nothing of the file.
			if style, ok := d.evidence(kind).shown(); ok && d.given != Category && (d.direct == kind || d.distinct[kind] > d.distinct[cell.Word]) {
				r.shown[kind][style] = true
			}
		}
	}
	for _, d := range r.drafts {
		if e := d.evidence(d.direct); e != nil && !e.relied {
			style, grounds := r.chooseStyle(d, d.direct)
			e.assumption, e.assumed = style, grounds != noGrounds
		}
	}
}

// settleStyle gives the style of a whole column, or says why there is none.
func (r *reading) settleStyle(d *draft, kind cell.Kind) (cell.Style, error) {
	words, e := numberStyles(), d.evidence(kind)
	if kind == cell.Date {
		words = dateStyles()
	}
	if e.only[0].exists() && e.only[1].exists() {
		return 0, fmt.Errorf("%s has %s, but %.60q on %s has %s; write the column in one way%s",
			r.cite(d, e.only[1]), words.meanings[1], e.only[0].text, r.place(e.only[0].line), words.meanings[0], r.orAsCategory(d))
	}
	style, grounds := r.chooseStyle(d, kind)
	switch {
	case e.only[1-style].exists():
		return 0, fmt.Errorf("%s does not fit %s=%s; mend the cell or the option", r.cite(d, e.only[1-style]), words.option, words.names[style])
	case e.doubtful.exists() && grounds == noGrounds, e.relied && e.assumption != style:
		mend := fmt.Sprintf("set %[1]s=%[2]s or %[1]s=%[3]s", words.option, words.names[0], words.names[1])
		if r.records {
			mend = "write numbers as JSON numbers, and dates as 2024-01-31"
		}
		return 0, fmt.Errorf("%s could have %s or %s; %s", r.cite(d, e.doubtful), words.meanings[0], words.meanings[1], mend)
	case e.doubtful.exists() && grounds == byCustom && e.marks[cell.DecimalComma]:
		r.warn("%s was read with the comma as a thousands mark; set decimal=comma if it is a decimal mark", r.cite(d, e.doubtful))
	}
	return style, nil
}

// format records the style of a column, if its cells had any use for one.
func (d *draft) format(kind cell.Kind, style cell.Style) Format {
	f, e := Format{Missing: d.missing.texts}, d.evidence(kind)
	switch {
	case !e.doubtful.exists() && !e.only[style].exists():
	case kind == cell.Date:
		f.Dates = dateStyles().names[style]
	default:
		f.Decimal, f.Grouped = numberStyles().names[style], e.marks[1-style]
	}
	return f
}

// unitEvidence finds numbers that cannot share a column: $5 and €5, or 5% and 5.
type unitEvidence struct {
	unit              rune
	bare, first, next witness // with no unit, with the first, and with another
}

func (u *unitEvidence) note(unit rune, text []byte, line int) {
	switch {
	case unit == 0:
		u.bare.note(text, line)
	case u.unit == 0 || u.unit == unit:
		u.unit = unit
		u.first.note(text, line)
	default:
		u.next.note(text, line)
	}
}

// clash gives a cell that is at odds with the first one to have a unit.
func (u *unitEvidence) clash() witness {
	if u.unit == '%' && !u.next.exists() {
		return u.bare
	}
	return u.next
}
