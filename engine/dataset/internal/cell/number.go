package cell

import (
	"bytes"
	"math"
	"unicode"
	"unicode/utf8"
)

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
