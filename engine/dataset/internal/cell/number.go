package cell

import (
	"bytes"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// A Form is a shape of plain number. Forms are bits, so that they make sets.
type Form uint8

// The forms of plain number.
const (
	Whole    Form = 1 << iota // 12, 1e6
	Decimal                   // 1.5, 0.125: the mark can only be a decimal mark
	Doubtful                  // 1.234: the mark could also set off thousands
	Padded                    // 007
	Long                      // a whole number with more digits than float64 is sure to keep
)

const (
	sureDigits     = 15 // in a float64
	mantissaDigits = 19 // in a uint64
)

// shortWholes has, by a whole number's length, the place values of its first and middle digits.
var shortWholes = [...]struct{ first, middle int }{2: {10, 0}, 3: {100, 10}}

// Plain reads a number as programs write them, with the given decimal mark.
// The form is 0 if the text is anything else. Nearly every cell of a numeric
// table takes this path and no other.
func Plain(text []byte, mark byte) (float64, Form) {
	if len(text) == 0 {
		return 0, 0
	}
	// Counts and flags vary in length by chance, so a loop over their digits would mostly be mispredicted.
	if n := len(text); n < len(shortWholes) {
		first, middle, last, s := int(text[0]-'0'), int(text[n/2]-'0'), int(text[n-1]-'0'), &shortWholes[n]
		if v := s.first*first + s.middle*middle + last; max(first, middle, last) <= 9 && v >= s.first {
			return float64(v), Whole
		}
	}
	// A sign is as good as random, so it is taken without a branch.
	var negative uint64
	if text[0] == '-' {
		negative = 1
	}
	first := int(negative)
	var mantissa uint64
	i := first
	for ; i < len(text) && isDigit(text[i]); i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	whole, decimals, form := i-first, 0, Whole
	if i < len(text) && text[i] == mark {
		i++
		for ; i < len(text) && isDigit(text[i]); i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
		}
		decimals, form = i-first-whole-1, Decimal
	}
	if whole+decimals == 0 {
		return 0, 0
	}

	power := -decimals
	switch {
	case i < len(text):
		e, ok := exponent(text[i:])
		if !ok {
			return 0, 0
		}
		power += e
	case form == Decimal:
		if decimals == 3 && whole <= 3 && whole > 0 && text[first] != '0' {
			form = Doubtful
		}
	case whole > sureDigits:
		form = Long
	case text[0] == '0' && whole > 1:
		form = Padded
	}

	var v float64
	switch {
	case whole+decimals > mantissaDigits || power < -22 || power > 18:
		return extreme(text, mark, form)
	case power <= 0: // 10^22 is the last power of ten that float64 holds exactly
		v = float64(mantissa) / math.Pow10(-power)
	default:
		v = float64(mantissa) * math.Pow10(power)
	}
	return math.Float64frombits(math.Float64bits(v) | negative<<63), form
}

func exponent(text []byte) (int, bool) {
	if text[0] != 'e' && text[0] != 'E' {
		return 0, false
	}
	e, err := strconv.Atoi(string(text[1:]))
	return e, err == nil && -1000 < e && e < 1000
}

// extreme finishes a plain number that is too long, large or small for Plain's arithmetic.
func extreme(text []byte, mark byte, form Form) (float64, Form) {
	if mark != '.' {
		text = bytes.Replace(text, []byte{mark}, []byte{'.'}, 1)
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.Abs(v) > math.MaxFloat32 {
		return 0, 0
	}
	return v, form
}

// DecimalMark is the byte that the style puts before a number's decimals.
func (s Style) DecimalMark() byte { return ".,"[s] }

// parseNumber reads a number as people write them: -$1,200.50, 1 234,5 €, (12), 45%.
func parseNumber(text []byte) Value {
	if n := digits(text); n > 0 && n < len(text)-1 && (text[n] == '-' || text[n] == '/') {
		return Value{} // a date, if anything
	}
	body, negative, unit := undress(text)
	if len(body) == 0 || !isDigit(body[0]) && body[0] != '.' && body[0] != ',' {
		return Value{}
	}
	v := Value{Unit: unit}
	for s := range Style(2) {
		x, form := Plain(body, s.DecimalMark())
		if form == 0 {
			var buf [32]byte
			x, form = Plain(ungroup(buf[:0], body, s), s.DecimalMark())
		}
		if form == 0 {
			v.As[s] = math.NaN()
			continue
		}
		if negative {
			x = -x
		}
		if unit == '%' {
			x /= 100
		}
		v.As[s], v.Kind = x, Number
		if unit == 0 && !negative {
			v.Form = form & (Padded | Long)
		}
	}
	return v
}

// undress takes the sign and the unit off a number.
func undress(text []byte) (body []byte, negative bool, unit rune) {
	if isDigit(text[0]) && isDigit(text[len(text)-1]) {
		return text, false, 0
	}
	body, unit = cutUnit(text)
	if len(body) < 2 {
		return body, false, unit
	}
	switch last := len(body) - 1; {
	case cut(&body, "-", "−", "–"):
		negative = true
	case cut(&body, "+"):
	case body[0] == '(' && body[last] == ')':
		body, negative = body[1:last], true
	case body[last] == '-':
		body, negative = body[:last], true
	}
	if unit == 0 {
		body, unit = cutUnit(body)
	}
	return body, negative, unit
}

func cutUnit(text []byte) ([]byte, rune) {
	if r, n := utf8.DecodeRune(text); unicode.Is(unicode.Sc, r) {
		return bytes.TrimSpace(text[n:]), r
	}
	if r, n := utf8.DecodeLastRune(text); r == '%' || unicode.Is(unicode.Sc, r) {
		return bytes.TrimSpace(text[:len(text)-n]), r
	}
	return text, 0
}

// ungroup appends text to buf without its thousands marks. It gives nil unless
// they stand where thousands marks do, or India's lakh and crore marks.
func ungroup(buf, text []byte, s Style) []byte {
	n := digits(text)
	if n == 0 || n > 3 || text[0] == '0' {
		return nil
	}
	thousands := ",."[s : s+1]
	for groups := 1; ; groups++ {
		buf = append(buf, text[:n]...)
		text = text[n:]
		if !cut(&text, thousands, " ", "\u00a0", "\u202f", "\u2009", "'", "’") {
			if groups == 1 || n != 3 {
				return nil
			}
			return append(buf, text...)
		}
		n = digits(text)
		if n != 3 && (n != 2 || s != DecimalPoint || !bytes.HasPrefix(text[n:], []byte(thousands))) {
			return nil
		}
	}
}
