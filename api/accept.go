package api

import (
	"cmp"
	"mime"
	"strconv"
	"strings"
)

// prefers reports whether Accept headers rank one media type above the default.
// By RFC 9110 each has the weight of the most specific range that covers it. At
// equal weights, one that is named outright or first wins.
func prefers(accept []string, media, byDefault string) bool {
	a, b := rank(accept, media), rank(accept, byDefault)
	return a.weight > 0 && cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.specificity, b.specificity), cmp.Compare(b.place, a.place)) > 0
}

type acceptance struct {
	weight             float64
	specificity, place int
}

func rank(accept []string, media string) (best acceptance) {
	major, _, _ := strings.Cut(media, "/")
	for place, entry := range strings.Split(strings.Join(accept, ","), ",") {
		covered, params, _ := mime.ParseMediaType(entry)
		specificity := map[string]int{"*/*": 1, major + "/*": 2, media: 3}[covered]
		weight, err := strconv.ParseFloat(cmp.Or(params["q"], "1"), 64)
		if err == nil && specificity > best.specificity {
			best = acceptance{weight, specificity, place}
		}
	}
	return best
}
