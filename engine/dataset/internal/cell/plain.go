package cell

import (
	"bytes"
	"math"
	"strconv"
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

// Plain reads a number as programs write them, with the given decimal mark.
// The form is 0 if the text is anything else.
func Plain(text []byte, mark byte) (float64, Form) {
	if len(text) == 0 {
		return 0, 0
	}
	// A sign is as good as random, so it is taken without a branch.
	first := bit(text[0] == '-')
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
		if mayBeGrouped(whole, decimals) && text[first] != '0' {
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
	return math.Float64frombits(math.Float64bits(v) | uint64(first)<<63), form
}

// mayBeGrouped reports whether a mark with so many digits before and after it could set off thousands.
func mayBeGrouped(before, after int) bool { return after == 3 && 0 < before && before <= 3 }

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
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
