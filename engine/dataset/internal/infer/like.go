package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// readLike reads a column with the type and scale of another table's. A cell
// that cannot be read is missing, with a warning. It is an error in the rows of
// a request, which a program wrote, and where several are all that a column has,
// as a wrong column would; but never if that table had such cells too.
func (f *File) readLike(s *statistics) (Column, error) {
	c := *s.Like
	c.Categories = slices.Clip(c.Categories)
	if c.Kind == cell.Word {
		f.fillKnownCategories(&c, s)
		return c, nil
	}
	r := s.choose()
	if (f.Records && r.strays > 0 || r.values == 0 && r.strays > 1) && !c.Format.Lenient {
		return c, f.strayError(s, r)
	}
	if err := f.interpret(s, r); err != nil {
		return c, err
	}
	f.warnOfReading(s, r)
	s.fillValues(&c, r)
	return c, nil
}

func (f *File) fillKnownCategories(c *Column, s *statistics) {
	labels, known := s.labels(false), s.Like.Categories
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
				aliases = f.aliases(known, c.Format)
			}
			if place, ok := aliases[f.alias(label, c.Format)]; ok && place != severalLabels {
				places[label] = place
			} else {
				places[label] = len(c.Categories)
				c.Categories = append(c.Categories, label)
			}
		}
		values[id] = float32(places[label])
		if label == "" || places[label] == noLabel {
			values[id] = gap()
		}
	}
	s.fill(c, values)
	// A network lists only the categories that it uses, so training may have had these too.
	if unknown := c.Categories[len(known):]; len(unknown) > 0 && len(known) > 0 { // a series has none to know
		f.Warn("column %.80q has categories that the network does not know (%d in all), such as %.60q; they are new, or training left them out as rare or of little use",
			c.Name, len(unknown), unknown[:min(len(unknown), 5)])
	}
}

// What an alias can stand for, besides the place of a label.
const noLabel, severalLabels = -1, -2

const missingAlias = "NA"

// aliases gives the other spellings by which the known labels may be named.
func (f *File) aliases(known []string, format Format) map[string]int {
	aliases := make(map[string]int, len(known))
	numeric := len(known) > 0
	for i, label := range known {
		numeric = numeric && cell.Parse([]byte(label)).Kind == cell.Number
		alias := f.alias(label, format)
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
// and to 7 and 7.0. It does so for 07 only in formats whose numbers cannot be padded.
func (f *File) alias(label string, format Format) string {
	if strings.EqualFold(label, "true") || strings.EqualFold(label, "false") {
		return strings.ToLower(label)
	}
	switch v := cell.Parse([]byte(label)); {
	case v.Kind == cell.Mark:
		return missingAlias
	case v.Kind != cell.Number || v.Unit != 0 || v.Form == cell.Long || v.Form == cell.Padded && !f.Typed && !f.Records:
		if format.AnyCase {
			label = strings.ToLower(label)
		}
		return sheet.Canonical(label)
	case v.Fits(cell.DecimalPoint):
		return strconv.FormatFloat(v.As[cell.DecimalPoint], 'f', -1, 64)
	default:
		return strconv.FormatFloat(v.As[cell.DecimalComma], 'f', -1, 64)
	}
}
