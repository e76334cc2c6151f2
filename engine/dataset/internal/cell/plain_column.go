package cell

import (
	"encoding/binary"
	"math/bits"
)

// A Span is where a cell lies in a text.
type Span struct{ Start, End int32 }

// PlainColumn is [Plain] for every stride'th cell, as many as values has room
// for. Nearly every cell of a numeric table takes this path and no other.
//
// Signs and lengths vary by chance, so branches on them would mostly be mispredicted.
// Up to eight digits are therefore read at once, as the bytes of one word.
func PlainColumn(text []byte, cells []Span, stride int, mark byte, values []float64, forms []Form) {
	var batch [64]short
	for first := 0; first < len(values); first += len(batch) {
		shorts := batch[:min(len(batch), len(values)-first)]
		gather(shorts, text, cells[first*stride:], stride)
		if readShorts(shorts, mark, values[first:], forms[first:]) == len(shorts) {
			continue
		}
		for row := first; row < first+len(shorts); row++ {
			if at := cells[row*stride]; forms[row] == 0 {
				values[row], forms[row] = Plain(text[at.Start:at.End], mark)
			}
		}
	}
}

// A short is the eight bytes that end with a cell.
type short struct {
	word  uint64
	size  int32 // of the cell; 0 if it is too near the start of the text
	first byte
}

// gather is a loop of its own so that, in a wide table, its cache misses overlap.
func gather(shorts []short, text []byte, cells []Span, stride int) {
	for i := range shorts {
		if at := cells[i*stride]; at.Start < at.End && at.End >= 8 {
			shorts[i] = short{binary.LittleEndian.Uint64(text[at.End-8 : at.End]), at.End - at.Start, text[at.Start]}
		} else {
			shorts[i].size = 0
		}
	}
}

// readShorts reads and counts the numbers that fit their words, and gives the other cells the form 0.
func readShorts(shorts []short, mark byte, values []float64, forms []Form) (read int) {
	const ones = 0x0101010101010101
	values, forms = values[:len(shorts)], forms[:len(shorts)]
	for i, s := range shorts {
		negative := bit(s.first == '-')
		n := int(s.size) - negative
		if forms[i] = 0; n < 1 || n > 8 {
			continue
		}
		lead := (64 - 8*n) & 63 // the bits of what precedes the number, which become zeros
		word := (s.word ^ '0'*ones) >> lead
		zeroFirst := bit(byte(word) == 0)
		word <<= lead
		others := (word + (0x7f-9)*ones | word) & (0x80 * ones) // the top bit of each byte that is no digit
		if others == 0 {
			values[i], forms[i] = eightDigits(word)*powersOfTen[negative][0], Whole+(Padded-Whole)*Form(bit(s.first == '0')&bit(n > 1))
			read++
			continue
		}
		at := bits.TrailingZeros64(others) & 56
		if others&(others-1) != 0 || byte(word>>at) != mark^'0' || n == 1 {
			continue
		}
		before, decimals := uint64(1)<<at-1, 7-at/8
		values[i], forms[i] = eightDigits(word&before<<8|word&^(before<<8|0xff))/powersOfTen[negative][decimals], Decimal
		if read++; mayBeGrouped(n-decimals-1, decimals) {
			forms[i] = Doubtful - (Doubtful-Decimal)*Form(zeroFirst)
		}
	}
	return read
}

// powersOfTen has each with either sign.
var powersOfTen = [2][8]float64{{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}, {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}}

// eightDigits gives the number whose digits are the bytes of word, from the lowest. It joins them in pairs, thrice.
func eightDigits(word uint64) float64 {
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return float64(int64(word * (10000<<32 + 1) >> 32))
}
