package xlsx

import (
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// decoration is what a number format has besides its codes: literal text, padding, colours and locales.
var decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general`)

// plainFormats gives each cell style a number format that rounds nothing away,
// and that writes dates and times as ISO 8601 does.
func plainFormats(book *excelize.File) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	custom := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = format.FormatCode
		}
	}
	ids := map[string]int{"": 0}
	for i := range len(book.Styles.CellXfs.Xf) {
		id := book.Styles.CellXfs.Xf[i].NumFmtID
		if id == nil {
			continue
		}
		code, ok := custom[*id]
		if !ok {
			code = builtIn(*id)
		}
		code = plainFormat(code)
		if _, ok := ids[code]; !ok {
			if style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code}); err == nil {
				ids[code] = *book.Styles.CellXfs.Xf[style].NumFmtID
			}
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = new(ids[code])
	}
}

// builtIn gives a format of the same sort as one that ECMA-376 numbers, in part 1, 18.8.30.
func builtIn(id int) string {
	switch {
	case 18 <= id && id <= 21, id == 32, id == 33:
		return "h:mm:ss"
	case id == 45, id == 46:
		return "[h]:mm:ss"
	case id == 47:
		return "[h]:mm:ss.0"
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return "yyyy-mm-dd"
	}
	return ""
}

// plainFormat gives the format to read by in place of one, or "" for a bare number.
func plainFormat(code string) string {
	code, _, _ = strings.Cut(decoration.ReplaceAllString(strings.ToLower(code), ""), ";")
	seconds := ":ss"
	if strings.Contains(code, "s.0") {
		seconds = ":ss.000"
	}
	switch {
	case strings.Contains(code, "["):
		return "[hh]:mm" + seconds
	case strings.ContainsAny(code, "yd"), strings.Contains(code, "mmm"):
		return "yyyy-mm-dd hh:mm" + seconds
	case strings.ContainsAny(code, "hs"):
		return "hh:mm" + seconds
	case len(code) > 2 && strings.Trim(code, "0") == "": // 00000 pads a postcode
		return code
	}
	return ""
}
