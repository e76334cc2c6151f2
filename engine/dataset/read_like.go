package dataset

import (
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// ReadLike reads the wanted columns of a CSV file, in the order of want, with
// the types and scales given there. It passes over other columns, and o.Types.
//
// A category column has the wanted categories first, in their order. Labels
// that are not among them follow, and get a warning.
func ReadLike(file io.Reader, want []Wanted, o ReadOptions) (*Table, error) {
	sought := make([]string, len(want))
	for i, w := range want {
		sought[i] = w.Name
	}
	r, rows, err := open(file, o, sought)
	if err != nil {
		return nil, err
	}
	r.typed = true
	sources, err := indexNames(columnNames(rows.Names)).findAll(want)
	if err != nil {
		return nil, err
	}
	for i, w := range want {
		r.drafts = append(r.drafts, draftLike(w, sources[i], o.Missing))
	}
	if err := r.addAll(rows); err != nil {
		return nil, err
	}
	return r.tableLike(want)
}

// column is the wanted column, with no cells yet.
func (w *Wanted) column() Column {
	return Column{Name: w.Name, Type: w.Type, Holds: w.Type, Categories: slices.Clip(w.Categories), Origin: w.Origin, Offset: w.Offset, Format: w.Format}
}

func draftLike(w Wanted, source int, missing []string) *draft {
	d := newDraft(w.Name, source, w.Type, newMissingMarks(w.Format.Missing, missing))
	d.hint, d.known, d.direct = w.Format, w.Categories, kindOf(w.Type)
	d.precise = w.Offset != 0
	return d
}

func (r *reading) tableLike(want []Wanted) (*Table, error) {
	return r.table(func(i int, d *draft) (Column, error) {
		w := want[i]
		c := w.column()
		switch w.Type {
		case Number, Date:
			s := d.survey()
			if err := r.interpret(s, kindOf(w.Type)); err != nil {
				return c, err
			}
			s.fillValues(&c)
		case Category:
			r.fillKnownCategories(&c, d.survey())
		}
		return c, nil
	})
}

func (r *reading) fillKnownCategories(c *Column, s *survey) {
	labels, known := s.labels(false), s.known
	places := make(map[string]int, len(labels))
	for _, label := range labels {
		places[label] = -1
	}
	for i, label := range known {
		if _, ok := places[label]; ok {
			places[label] = i
		}
	}

	values := make([]float32, len(labels))
	var aliases map[string]int
	for id, label := range labels {
		if label != "" && places[label] < 0 {
			if aliases == nil {
				aliases = r.aliases(known)
			}
			if place, ok := aliases[r.alias(label)]; ok && place != severalLabels {
				places[label] = place
			} else {
				places[label] = len(c.Categories)
				c.Categories = append(c.Categories, label)
			}
		}
		values[id] = float32(places[label])
		if label == "" || places[label] == noLabel {
			values[id] = float32(math.NaN())
		}
	}
	s.fill(c, values)
	if unseen := c.Categories[len(known):]; len(unseen) > 0 {
		r.warn("column %.80q has categories that training did not (%d in all), such as %.60q; they count as none of the known ones",
			c.Name, len(unseen), unseen[:min(len(unseen), 5)])
	}
}

// What an alias can stand for, besides the place of a label.
const noLabel, severalLabels = -1, -2

const missingAlias = "NA"

// aliases gives the other spellings by which the known labels may be named.
func (r *reading) aliases(known []string) map[string]int {
	aliases := make(map[string]int, len(known))
	numeric := len(known) > 0
	for i, label := range known {
		numeric = numeric && cell.Parse([]byte(label)).Kind == cell.Number
		alias := r.alias(label)
		if _, taken := aliases[alias]; taken || alias == missingAlias {
			i = severalLabels
		}
		aliases[alias] = i
	}
	if numeric {
		aliases[missingAlias] = noLabel
	}
	return aliases
}

// alias gives one form to TRUE and true, to all the marks for a missing number,
// and to 7 and 7.0. It does so for 07 only in JSON, whose numbers cannot be padded.
func (r *reading) alias(label string) string {
	if strings.EqualFold(label, "true") || strings.EqualFold(label, "false") {
		return strings.ToLower(label)
	}
	switch v := cell.Parse([]byte(label)); {
	case v.Kind == cell.Mark:
		return missingAlias
	case v.Kind != cell.Number || v.Unit != 0 || v.Form == cell.Long || v.Form == cell.Padded && !r.records:
		return sheet.Canonical(label)
	case v.Fits(cell.DecimalPoint):
		return strconv.FormatFloat(v.As[cell.DecimalPoint], 'f', -1, 64)
	default:
		return strconv.FormatFloat(v.As[cell.DecimalComma], 'f', -1, 64)
	}
}
