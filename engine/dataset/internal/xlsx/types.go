package xlsx

import (
	"encoding/xml"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

// cellTypes says which columns have numbers. The library streams a row as bare
// text, and tells a cell's type only after it has parsed the whole sheet into memory.
type cellTypes struct {
	numeric map[string][]bool // by the base name of a part, and by column
	parts   map[string]string // base names, by the id of the workbook's relationship
}

// visitor gives a function to call with each element of a part, in order.
func (t *cellTypes) visitor(part string) func(xml.StartElement) {
	column, isNumber := 0, false // of the latest cell; columns count from 1
	return func(e xml.StartElement) {
		switch e.Name.Local {
		case "Relationship":
			if strings.HasPrefix(part, "workbook") {
				t.parts[attribute(e, "Id")] = path.Base(attribute(e, "Target"))
			}
		case "row":
			column = 0
		case "c":
			column++ // unless it says where it is
			if n, _, err := excelize.CellNameToCoordinates(attribute(e, "r")); err == nil {
				column = n
			}
			kind := attribute(e, "t")
			isNumber = kind == "" || kind == "n"
		case "v":
			if isNumber && 0 < column && column <= excelize.MaxColumns {
				numeric := t.numeric[part]
				numeric = append(numeric, make([]bool, max(column-len(numeric), 0))...)
				numeric[column-1], t.numeric[part] = true, numeric
			}
		}
	}
}

func (t *cellTypes) numericColumns(book *excelize.File, sheet string) []bool {
	for _, s := range book.WorkBook.Sheets.Sheet {
		if s.Name == sheet {
			return t.numeric[t.parts[s.ID]]
		}
	}
	return nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
