package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// sampleLines is how many lines show a file's separator and header.
const sampleLines = 100

// findHeader settles the layout from the first lines, and leaves the reader at the first row of data.
func (r *Reader) findHeader() error {
	skip := 0
	if r.options.Skip != nil {
		skip = *r.options.Skip
	}
	if err := r.readSample(skip); err != nil {
		return err
	}
	r.separator = r.options.Separator
	r.readSepLine()
	for r.line <= skip && r.at < len(r.text) {
		r.at, r.line = r.afterLines(1), r.line+1
	}

	s := r.bestSample()
	if len(s.rows) == 0 {
		return r.noRows(s)
	}
	headed := r.options.Header == nil || *r.options.Header
	oneLine := r.complete && bytes.IndexByte(r.text, r.newline) < 0
	if headed && oneLine && len(s.rows[0].cells) <= MaxColumns && !isNumbered(r.options.Names) {
		return errors.New("the file is one line, so it has no rows below its header; if you sent it with curl -d, which drops line ends, use --data-binary")
	}
	top := 0
	if r.options.Skip == nil {
		top = s.top(headed, r.options.Names)
	}
	if top > 0 {
		r.warnSkipped(s.rows[0].line, s.rows[top-1].line, "above the table, as a title (skip= sets how many lines to skip)", s.rows[0].title())
	}
	first := s.rows[top]
	if r.options.Header == nil && first.matches(r.options.Names) == 0 {
		headed = r.isHeader(s, top)
	}
	if headed && s.lacksNameOfRowNumbers(top) {
		first.cells = slices.Insert(slices.Clone(first.cells), 0, "")
		s.rows[top] = first
	}
	r.Width = len(first.cells)
	if r.Width > MaxColumns {
		return fmt.Errorf("%w: line %d has more than %d columns; send fewer", ErrTooLarge, first.line, MaxColumns)
	}

	r.separator, r.header = s.separator, first.line
	r.Names, r.needed = make([]string, r.Width), first.used()
	start := r.at
	r.at, r.line = start+first.start, first.line
	if !headed {
		return nil
	}
	copy(r.Names, first.cells)
	r.Names[0] = strings.TrimPrefix(r.Names[0], "# ") // as NumPy writes a header
	if err := r.skipRow(); err != nil || r.options.Header != nil || !s.holdsUnits(top+1) {
		return err
	}
	units := s.rows[top+1]
	r.warnSkipped(units.line, units.line, "below the header, as units (header=true keeps it as a row, and skip= finds a lower header)", units.title())
	r.at, r.line = start+units.start, units.line
	return r.skipRow()
}

// isHeader decides whether a first row that holds none of the names sought is a header.
func (r *Reader) isHeader(s sample, top int) bool {
	if r.options.Names != nil {
		return !isNumbered(r.options.Names)
	}
	line := s.rows[top].line
	if s.isSeries(top) {
		r.warn("took line %d for the header, although it holds numbers; set header=false if it is data", line)
		return true
	}
	value, isData := s.looksLikeData(top)
	if isData {
		r.warn("took line %d for data, since it holds %.60q, and named the columns column_1, column_2 and so on; set header=true if it is the header", line, value)
	}
	return !isData
}

func (r *Reader) skipRow() error {
	start, line := r.at, r.line
	if _, err := r.row(); err != nil {
		return err
	}
	err := r.checkSize(r.cells, r.at-start, line)
	r.cells = r.cells[:0]
	return err
}

// readSample reads the first lines, and finds what ends them.
func (r *Reader) readSample(skip int) error {
	for size := 64 << 10; ; size *= 2 {
		if err := r.fill(size); err != nil {
			return err
		}
		feeds, returns := bytes.Count(r.text, []byte("\n")), bytes.Count(r.text, []byte("\r"))
		r.newline = '\n'
		if returns > 2*feeds { // a bare return, as classic Mac OS had
			r.newline = '\r'
		}
		const fewLines = 12 // enough, if they are very long
		lines := max(feeds, returns) - skip
		if r.complete || lines > sampleLines || lines > fewLines && size >= blockBytes || size > MaxRowBytes {
			break
		}
	}
	// No table starts with NUL among its names, but UTF-16 and binary files do.
	if bytes.IndexByte(r.text[:r.afterLines(1)], 0) >= 0 {
		return r.notText(1)
	}
	return r.checkText()
}

// afterLines is the position after n more lines.
func (r *Reader) afterLines(n int) int {
	at := r.at
	for range n {
		i := bytes.IndexByte(r.text[at:], r.newline)
		if i < 0 {
			return len(r.text)
		}
		at += i + 1
	}
	return at
}

// readSepLine takes the separator from a first line such as "sep=;", which Excel understands.
func (r *Reader) readSepLine() {
	end := r.afterLines(1)
	line := bytes.Trim(r.text[:end], "\"\r\n ")
	const prefix = len("sep=")
	if len(line) <= prefix || !bytes.EqualFold(line[:prefix], []byte("sep=")) || len(bytes.TrimRight(line[prefix+1:], ",;\t|")) > 0 {
		return
	}
	if r.separator == 0 {
		r.separator = line[prefix]
	}
	r.at, r.line = end, 2
}

// bestSample splits the first lines at the separator that makes the most rows
// equally wide. Commas come last, because they also occur in numbers and prose.
func (r *Reader) bestSample() sample {
	text := r.text[r.at:r.afterLines(sampleLines)]
	if r.separator != 0 {
		return r.sample(text, r.separator)
	}
	best := r.sample(text, ',')
	for _, separator := range []byte("|;\t") {
		if bytes.IndexByte(text, separator) < 0 {
			continue
		}
		if s := r.sample(text, separator); s.agreeing > 0 && s.agreeing >= best.agreeing {
			best = s
		}
	}
	if (best.separator == ',' || 2*best.agreeing <= len(best.rows)) && bytes.IndexByte(text, ' ') >= 0 {
		if s := r.sample(text, ' '); s.agreeing > best.agreeing && s.isSpacedTable(r.options.Names) {
			best = s
		}
	}
	// Under the one name that is sought, 1,5 is a number and not two cells.
	if names := r.options.Names; len(names) == 1 && len(best.rows) > 0 && best.separator != ' ' {
		if header := best.rows[best.top(true, names)]; len(header.cells) == 1 && header.matches(names) == 1 {
			best.separator = ';'
		}
	}
	return best
}

func (r *Reader) noRows(s sample) error {
	switch {
	case s.err != nil:
		return s.err
	case r.complete && r.afterLines(sampleLines) == len(r.text):
		return errors.New("the file is empty; send a header row and rows of data")
	case r.afterLines(1)-r.at > MaxRowBytes:
		return r.longRow(r.line)
	}
	return fmt.Errorf("there is no whole row in the %d lines from line %d; look for a quote left open, or set skip= to the number of lines above the header", sampleLines, r.line)
}

// Numbered is the name of a column that has none, by its position from 0.
func Numbered(column int) string { return fmt.Sprintf("column_%d", column+1) }

// isNumbered reports whether the names are those of a file with no header.
func isNumbered(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		number, ok := strings.CutPrefix(name, "column_")
		return !ok || strings.Trim(number, "0123456789") != ""
	})
}
