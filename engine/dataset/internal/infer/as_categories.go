package infer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/internal/indices"
)

// asCategories fits any column, and loses nothing.
func asCategories(*statistics) (*reading, bool) { return &reading{}, true }

const tooManyTexts = "ids or free text: too many different values to keep"

func (f *File) fillCategories(c *Column, s *statistics, r *reading) {
	if s.unlisted > 0 && !s.listValues() {
		c.Reason = tooManyTexts
		return
	}
	c.Format.Missing = s.missing.texts
	labels := s.labels(s.count[cell.Word] == 0 && s.count[cell.Number]+s.count[cell.Date] > 0)
	if !s.Given && len(labels) <= mostLabels {
		c.Format.AnyCase = f.mergeCases(s, labels)
	}
	order := indices.UpTo(int32(len(labels)))
	slices.SortFunc(order, func(a, b int32) int { return strings.Compare(labels[a], labels[b]) })

	values := make([]float32, len(labels))
	for _, id := range order {
		if labels[id] == "" {
			values[id] = gap()
			continue
		}
		if n := len(c.Categories); n == 0 || c.Categories[n-1] != labels[id] {
			c.Categories = append(c.Categories, labels[id])
		}
		values[id] = float32(len(c.Categories) - 1)
	}
	s.fill(c, values)
	if s.Given {
		return
	}
	useful := c.uselessText(isIDName(c.Name)) == ""
	switch {
	case !useful && isIDName(c.Name):
	case r.note != "":
		f.Warn("column %.80q %s", c.Name, r.note)
	default:
		f.warnOfNumbersAsText(c, s)
	}
	if useful {
		f.warnOfOddLabels(c)
	}
}

// mergeCases gives labels that differ only in case their commonest spelling,
// and reports whether case means nothing in the column. It means something
// where short codes differ by it alone, as a and A or hid and hId can.
func (f *File) mergeCases(s *statistics, labels []string) (anyCase bool) {
	uses := make(map[string]int, len(labels))
	for id, label := range labels {
		uses[label] += s.uses[id]
	}
	commonest := make(map[string]string, len(labels))
	for _, label := range labels {
		key := strings.ToLower(label)
		if best, ok := commonest[key]; !ok || uses[label] > uses[best] || uses[label] == uses[best] && label < best {
			commonest[key] = label
		}
	}
	var odd, usual string
	for _, label := range labels {
		best := commonest[strings.ToLower(label)]
		isWord := caseIsSpelling(label, len(commonest))
		if best != label && (!isWord || !caseIsSpelling(best, len(commonest))) {
			return false
		}
		if best != label && odd == "" {
			odd, usual = label, best
		}
		anyCase = anyCase || isWord
	}
	if odd != "" {
		for id, label := range labels {
			labels[id] = commonest[strings.ToLower(label)]
		}
		f.Warn("column %.80q spells labels in more than one case, so %.60q counts as %.60q, and so on; set type=%.80[1]s:category to keep them apart", s.Name, odd, usual)
	}
	return anyCase
}

// caseIsSpelling reports whether a label, one of so many, is a word rather than a code.
func caseIsSpelling(label string, labels int) bool {
	letters := 0
	for _, r := range label {
		if unicode.IsUpper(r) || unicode.IsLower(r) {
			letters++
		}
	}
	switch lower := strings.ToLower(label); {
	case letters > 3:
		return true
	case letters == 3:
		return label == strings.ToUpper(label) || strings.IndexFunc(label[1:], unicode.IsUpper) < 0
	default:
		const answers = 5 // yes, no, y, n and a gap
		return labels <= answers && slices.Contains([]string{"y", "n", "t", "f", "m", "no", "ok", "on", "up", "ja", "si", "sí"}, lower)
	}
}
