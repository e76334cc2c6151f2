package infer

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// asCodes fits numbers that name things rather than measure them, and makes them categories.
func asCodes(s *statistics) (*reading, bool) {
	if s.count[cell.Number] == 0 || s.count[cell.Date] > 0 {
		return nil, false
	}
	why := s.signOfCodes()
	return &reading{note: fmt.Sprintf("holds codes (%s), so it was read as categories; set type=%.80s:number if they are amounts", why, s.Name)}, why != ""
}

// signOfCodes says what shows the numbers to be codes, if anything does.
func (s *statistics) signOfCodes() string {
	padded, long := false, s.unlisted == 0
	for _, v := range s.parsed {
		if v.Kind == cell.Number {
			padded, long = padded || v.Form == cell.Padded, long && v.Form == cell.Long
		}
	}
	e := s.extent
	whole := !e.fractional && e.low >= 0 && !s.units.first.exists()
	switch {
	case s.hasLetteredCodes():
		return "some start with a letter"
	case s.count[cell.Word] > 0 && !padded && 9*s.count[cell.Word] > s.count[cell.Number]:
	case s.Text && (whole || s.distinct[cell.Number] <= fewValues && s.count[cell.Number] >= 2*s.distinct[cell.Number]):
		return "the file stores them as text"
	case !whole:
	case padded:
		return "some are padded with zeros"
	case long:
		return "they are too long for amounts"
	case isPostcodeName(s.Name) && e.high >= 100, isCodeName(s.Name) && e.low >= 100 && digitsOf(e.low) == digitsOf(e.high):
		return "by its name"
	case s.recurFarApart():
		return "each recurs, unlike the numbers next to it"
	}
	return ""
}

var letteredCode = regexp.MustCompile(`^[A-Z]{1,3}-?\d+(\.\d+)?$`)

// hasLetteredCodes reports whether numbers that recur stand beside several such as V56 and E888.
func (s *statistics) hasLetteredCodes() bool {
	const several = 4
	lettered := 0
	for id, v := range s.parsed {
		if v.Kind == cell.Word && letteredCode.Match(s.texts.Text(id)) {
			lettered++
		}
	}
	return lettered >= several && 2*lettered > s.distinct[cell.Word]
}

func digitsOf(v float64) int { return int(math.Log10(max(v, 1)+0.5)) + 1 }

// recurFarApart reports whether whole numbers are spread as codes are. An
// amount of five digits is about as often one more than another as equal to it,
// unless it is rounded or comes in even steps; a code is equal far more often.
func (s *statistics) recurFarApart() bool {
	const (
		fewestCodes, fewestDigits, mostDigits = 20, 5, 9 // ten digits are a Unix time
		rowsPerCode                           = 2
		equalPerNeighbour                     = 5
	)
	namedID := hasIDSuffix(s.Name)
	if s.distinct[cell.Number] < fewestCodes || digitsOf(s.extent.high) < fewestDigits || isAmountName(s.Name) || s.listsCompactDates() {
		return false
	}
	rows := s.count[cell.Number]
	counts := map[float64]int{}
	for _, v := range s.numbers() {
		if counts[v]++; len(counts) > min(mostLabels, rows/rowsPerCode) {
			return false
		}
	}
	var equal, neighbours, commonest int
	var byLastDigit [10]int
	byDigits := map[int]int{}
	for v, n := range counts {
		equal, neighbours = equal+n*(n-1), neighbours+n*counts[v+1]
		commonest = max(commonest, n)
		byLastDigit[int(math.Mod(v, 10))]++
		byDigits[digitsOf(v)] += n
	}
	ofOneLength := 0
	for digits := fewestDigits; digits <= mostDigits; digits++ {
		ofOneLength = max(ofOneLength, byDigits[digits])
	}
	// An amount that is repeated for each customer's rows can mostly have one length too, but has no favourites.
	favourites := commonest*len(counts) >= 10*rows
	oneLength := 50*ofOneLength >= 49*rows || 5*ofOneLength >= 4*rows && favourites
	rounded := 3*slices.Max(byLastDigit[:]) > len(counts)
	return equal > equalPerNeighbour*neighbours && (oneLength || namedID) && !rounded && !inEvenSteps(slices.Sorted(maps.Keys(counts)))
}

// inEvenSteps reports whether rising values are mostly one step apart, as a coarse scale in other units is.
func inEvenSteps(values []float64) bool {
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = values[i+1] - values[i]
	}
	slices.Sort(steps)
	return steps[0] > 1 && steps[len(steps)/2] <= 2*steps[0]
}
