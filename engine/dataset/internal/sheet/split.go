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

// plainRow splits a line that has no quotes, looking for separators in eight bytes at once.
func (s *splitter) plainRow(end int) {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	text, cells, start := s.text, s.cells, s.at
	separators := uint64(s.separator) * ones
	i := start
	for ; i+8 <= end; i += 8 {
		word := binary.LittleEndian.Uint64(text[i:]) ^ separators
		// The top bit of each byte that is zero, and no other bit.
		for found := ^((word&low7 + low7) | word | low7); found != 0; found &= found - 1 {
			at := i + bits.TrailingZeros64(found)/8
			if isBare(text[start]) && isBare(text[max(at-1, start)]) {
				cells = append(cells, span{int32(start), int32(at)})
			} else {
				cells = append(cells, trimmed(text, start, at))
			}
			start = at + 1
		}
	}
	for ; i < end; i++ {
		if text[i] == s.separator {
			cells = append(cells, trimmed(text, start, i))
			start = i + 1
		}
	}
	cells = append(cells, trimmed(text, start, end))
	s.cells = cells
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
		s.cells = append(s.cells, span{int32(start), int32(at)})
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
		text := s.text[s.cells[i].start:s.cells[i].end]
		s.cells[i].end = s.cells[i].start + int32(copy(text, bytes.ReplaceAll(text, []byte(`""`), []byte(`"`))))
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
