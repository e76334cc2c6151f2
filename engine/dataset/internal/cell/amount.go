package cell

import (
	"bytes"
	"math"
	"regexp"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"
)

// An Amount is a number with more beside it than [Parse] takes.
type Amount struct {
	Value
	Word  string // the unit, such as bhp or USD, if it is a word
	Bound bool   // the number is a limit, as in <0.5 or 3+
}

// ParseAmount reads a number that has a unit or is a bound: 74 bhp, USD 5, 3+, <0.5 mg/l.
//
// A bound that excludes its number lies half a unit of its last digit beyond
// it, so >20 is 20.5: in order, and apart from 20 itself.
func ParseAmount(text []byte) Amount {
	const longest = 64
	if len(text) > longest {
		return Amount{}
	}
	if len(text) > 0 && text[0] >= utf8.RuneSelf {
		text = width.Fold.Bytes(text) // full-width digits
	}
	var a Amount
	beyond := 0.0
	switch {
	case cut(&text, "<=", ">=", "≤", "≥"):
		a.Bound = true
	case cut(&text, "<"):
		a.Bound, beyond = true, -0.5
	case cut(&text, ">"):
		a.Bound, beyond = true, 0.5
	}
	text, word := cutUnitWord(bytes.TrimSpace(text))
	if body, ok := bytes.CutSuffix(text, []byte("+")); ok && !a.Bound {
		a.Bound, text = true, body
	}
	if len(text) == 0 {
		return Amount{}
	}
	if a.Value = parseNumber(text); a.Kind != Number || a.Form != 0 || a.Unit != 0 && word != nil {
		return Amount{}
	}
	if a.Unit == '%' {
		beyond /= 100
	}
	for s := range Style(2) {
		_, decimals, _ := bytes.Cut(text, []byte{s.DecimalMark()})
		a.As[s] += beyond * math.Pow10(-digits(decimals))
	}
	a.Word = string(word)
	return a
}

var (
	// A unit is a word or two, and may end in a power: kg, km/h, °C, sq. ft., m2.
	unitWord = regexp.MustCompile(`^[\pL°/][\pL°/.·²³]*( [\pL.]+)?(\^?[23])?$`)
	ordinal  = regexp.MustCompile(`^(?i:st|nd|rd|th)\b`)
)

// cutUnitWord parts a number from the unit after it, or from the currency before it.
func cutUnitWord(text []byte) (number, word []byte) {
	first := bytes.IndexAny(text, "-0123456789")
	if first < 0 {
		return nil, nil
	}
	if word := bytes.TrimSpace(text[:first]); isCurrency(word) {
		return text[first:], word
	}
	end := first
	for ; end < len(text); end++ {
		r, _ := utf8.DecodeRune(text[end:])
		exponent := r|0x20 == 'e' && end+1 < len(text) && (isDigit(text[end+1]) || text[end+1] == '-' || text[end+1] == '+')
		if r == '°' || r == '/' || unicode.IsLetter(r) && !exponent {
			break
		}
	}
	if word = text[end:]; len(word) == 0 || !unitWord.Match(word) || ordinal.Match(word) {
		return text, nil
	}
	return bytes.TrimSpace(text[:end]), word
}

// isCurrency knows ISO 4217 codes, and signs with letters before them, such as R$.
func isCurrency(word []byte) bool {
	sign, size := utf8.DecodeLastRune(word)
	letters := len(word) - len(bytes.TrimLeft(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if letters == 3 && len(word) == 3 {
		_, err := currency.ParseISO(string(word))
		return err == nil
	}
	return letters > 0 && letters+size == len(word) && unicode.Is(unicode.Sc, sign)
}
