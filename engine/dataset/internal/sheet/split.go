package sheet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
)

// A splitter cuts text into cells as RFC 4180 does. It also allows spaces
// around quotes, and takes a quote inside a cell (a 5" pipe) as it stands.
type splitter struct {
	Block
	at        int // the first byte of text not yet split
	line      int // the line that it is on
	separator byte
	newline   byte
	complete  bool // the file ends where text does
	grid      bool // a line end inside a cell is not counted
}

// row appends the next row's cells. It reports false if text holds no whole row.
func (s *splitter) row() (bool, error) {
	rest := s.text[s.at:]
	n := bytes.IndexByte(rest, s.newline)
	if n < 0 {
		if !s.complete || len(rest) == 0 {
			return false, nil
		}
		n = len(rest)
	}
	switch {
	case s.separator == ' ':
		s.spacedRow(s.at + n)
	case bytes.IndexByte(rest[:n], '"') >= 0:
		return s.quotedRow()
	default:
		s.plainRow(s.at + n)
	}
	s.at = min(s.at+n+1, len(s.text))
	s.line++
	return true, nil
}

// plainRow splits a line that has no quotes. It finds the separators of 64 bytes
// before it takes any, since a loop over those of each word would mostly be mispredicted.
func (s *splitter) plainRow(end int) {
	if end > s.at && s.text[end-1] == '\r' {
		end--
	}
	cells, first, start := s.cells, len(s.cells), s.at
	padded := false
	for at := start; at < end; at += 64 {
		found, spaces := scan(s.text[at:min(at+64, end)], s.separator)
		for padded = padded || spaces; found != 0; found &= found - 1 {
			stop := at + bits.TrailingZeros64(found)
			cells, start = append(cells, span{Start: int32(start), End: int32(stop)}), stop+1
		}
	}
	cells = append(cells, span{Start: int32(start), End: int32(end)})
	s.cells = cells
	if !padded {
		return
	}
	for i, c := range s.cells[first:] {
		if c.Start < c.End && (!isBare(s.text[c.Start]) || !isBare(s.text[c.End-1])) {
			s.cells[first+i] = trimmed(s.text, int(c.Start), int(c.End))
		}
	}
}

// scan gives a bit for each separator in up to 64 bytes, and whether any other byte may not be bare.
func scan(text []byte, separator byte) (found uint64, spaces bool) {
	const ones, low7, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	var odd uint64
	i := 0
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		other := word ^ uint64(separator)*ones
		// The top bit of each byte that is zero, and no other bit.
		tops := ^((other&low7 + low7) | other | low7)
		found |= tops * gather >> 56 << (i & 63)
		odd |= (word | ^(word&low7 + (0x7f-' ')*ones)) &^ tops
	}
	spaces = odd&^low7 != 0
	for ; i < len(text); i++ {
		if text[i] == separator {
			found |= 1 << (i & 63)
		}
		spaces = spaces || !isBare(text[i])
	}
	return found, spaces
}

// spacedRow splits a line at runs of spaces and tabs. Quotes keep a cell together within the line.
func (s *splitter) spacedRow(end int) {
	text := s.text[:end]
	for at := s.at; at < end; at++ {
		if text[at] <= ' ' {
			continue
		}
		start := at
		if text[at] == '"' {
			if n := bytes.IndexByte(text[at+1:], '"'); n >= 0 {
				at += 1 + n
				s.cells = append(s.cells, trimmed(text, start+1, at))
				continue
			}
		}
		for at < end && text[at] > ' ' {
			at++
		}
		s.cells = append(s.cells, span{Start: int32(start), End: int32(at)})
	}
}

func (s *splitter) quotedRow() (bool, error) {
	first, at := len(s.cells), s.at
	var escaped []int
	for {
		start := s.skipSpace(at)
		inside, end, doubled, err := s.quotedCell(start)
		if err != nil {
			return false, err
		}
		if end < 0 {
			end = start
			for !s.endsCell(end) {
				end++
			}
			inside = trimmed(s.text, start, end)
		}
		if end == len(s.text) && !s.complete {
			s.cells = s.cells[:first]
			return false, nil
		}
		if doubled {
			escaped = append(escaped, len(s.cells))
		}
		s.cells = append(s.cells, inside)
		at = end + 1
		if end == len(s.text) || s.text[end] == s.newline {
			if s.line++; !s.grid {
				s.line += bytes.Count(s.text[s.at:end], []byte{s.newline})
			}
			s.at = min(at, len(s.text))
			break
		}
	}
	// Only now is it sure that the row will not be split again.
	for _, i := range escaped {
		text := s.text[s.cells[i].Start:s.cells[i].End]
		s.cells[i].End = s.cells[i].Start + int32(copy(text, bytes.ReplaceAll(text, []byte(`""`), []byte(`"`))))
	}
	return true, nil
}

// quotedCell finds the inside of a cell in quotes and the place where the cell
// ends, which is -1 if the cell is not in quotes.
func (s *splitter) quotedCell(start int) (inside span, end int, doubled bool, err error) {
	if start == len(s.text) || s.text[start] != '"' {
		return span{}, -1, false, nil
	}
	for at := start + 1; ; at += 2 {
		n := bytes.IndexByte(s.text[at:], '"')
		if n < 0 && s.complete {
			return span{}, 0, false, s.openQuote()
		}
		if n < 0 {
			return span{}, len(s.text), false, nil
		}
		at += n
		if at+1 < len(s.text) && s.text[at+1] == '"' {
			doubled = true
			continue
		}
		end = s.skipSpace(at + 1)
		if s.endsCell(end) {
			return trimmed(s.text, start+1, at), end, doubled, nil
		}
		if bytes.IndexByte(s.text[start:at], s.newline) >= 0 {
			return span{}, 0, false, s.openQuote()
		}
		return span{}, -1, false, nil // "Big" Joe
	}
}

func (s *splitter) openQuote() error {
	return fmt.Errorf(`line %d: a quote opens a cell and does not close it; close it, and write a quote inside a cell as ""`, s.line)
}

func (s *splitter) endsCell(at int) bool {
	return at == len(s.text) || s.text[at] == s.separator || s.text[at] == s.newline
}

func (s *splitter) skipSpace(at int) int {
	for !s.endsCell(at) && s.text[at] <= ' ' {
		at++
	}
	return at
}
