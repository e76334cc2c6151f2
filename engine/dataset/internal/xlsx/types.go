package xlsx

import (
	"cmp"
	"encoding/xml"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// cellTypes says which cells are numbers or booleans. The library streams a row as bare
// text, and tells a cell's type only after it has parsed the whole sheet into memory.
type cellTypes struct {
	cells map[string][]typedCell // by the base name of a part
	parts map[string]string      // base names, by the id of the workbook's relationship
}

// A typedCell is a cell that is not text. Rows and columns count from 1.
type typedCell struct {
	row, column int32
	style       int32 // of a number, or boolean
}

const boolean = -1

// visitor gives a function to call with each element of a part, in order.
func (t *cellTypes) visitor(part string) func(xml.StartElement) {
	var latest typedCell
	var kind string
	return func(e xml.StartElement) {
		switch e.Name.Local {
		case "Relationship":
			if strings.HasPrefix(part, "workbook") {
				t.parts[attribute(e, "Id")] = path.Base(attribute(e, "Target"))
			}
		case "row":
			latest = typedCell{row: cmp.Or(wholeAttribute(e, "r"), latest.row+1)}
		case "c":
			latest.column++ // unless it says where it is
			if n, _, err := excelize.CellNameToCoordinates(attribute(e, "r")); err == nil {
				latest.column = int32(n)
			}
			if kind, latest.style = attribute(e, "t"), wholeAttribute(e, "s"); kind == "b" {
				latest.style = boolean
			}
		case "v":
			if (kind == "" || kind == "n" || kind == "b") && 0 < latest.column && latest.column <= excelize.MaxColumns {
				t.cells[part] = append(t.cells[part], latest)
			}
		}
	}
}

// ofSheet gives the typed cells of a sheet, in the order of the file.
func (t *cellTypes) ofSheet(book *excelize.File, sheet string) []typedCell {
	for _, s := range book.WorkBook.Sheets.Sheet {
		if s.Name == sheet {
			return t.cells[t.parts[s.ID]]
		}
	}
	return nil
}

// text gives what the cell stands for, given what the file stores.
func (c typedCell) text(stored string, formats []format) string {
	v, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored
	case c.style == boolean:
		return strings.ToUpper(strconv.FormatBool(v != 0))
	case int(c.style) < len(formats) && formats[c.style] != nil:
		return formats[c.style](v)
	case math.Abs(v) >= 1e15: // written in full, it may be a code
		return stored
	}
	return bare(v)
}

// wholeAttribute is 0 unless the attribute is a whole number from 0 up.
func wholeAttribute(e xml.StartElement, name string) int32 {
	text := attribute(e, name)
	if text == "" { // which would cost an error
		return 0
	}
	n, _ := strconv.ParseUint(text, 10, 31)
	return int32(n)
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
