package xlsx

import (
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestCellsAreWrittenInFull(t *testing.T) {
	for _, c := range []struct {
		value    any
		code     string
		from1904 bool
		want     string
	}{
		{value: 0.30000000000000004, code: "0%", want: "0.3"},
		{value: 1234.5678, code: `#,##0.0 "days"`, want: "1234.5678"},
		{value: int64(4111111111111110), code: "General", want: "4111111111111110"},
		{value: true, code: "General", want: "TRUE"},
		{value: "45322", code: "dd/mm/yyyy", want: "45322"},
		{value: 1067, code: "00000", want: "01067"},
		{value: 45322, code: "dd/mm/yyyy", want: "2024-01-31"},
		{value: 45322 - 1462, code: "d-mmm", from1904: true, want: "2024-01-31"},
		{value: 59, code: "dd/mm/yyyy", want: "1900-02-28"},
		{value: 61, code: "dd/mm/yyyy", want: "1900-03-01"},
		{value: 45322.9999999, code: "m/d/yy h:mm", want: "2024-02-01"},
		{value: 45322.75, code: "mmm-yy", want: "2024-01-31 18:00:00"},
		{value: -3, code: "dd/mm/yyyy", want: "-3"},
		{value: 8.5 / 24, code: "h:mm AM/PM", want: "08:30:00"},
		{value: 1.5, code: "[h]:mm", want: "36:00:00"},
		{value: -83.4 / 86400, code: "[mm]:ss.0", want: "-00:01:23.400"},
	} {
		book := excelize.NewFile()
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &c.code})
		_ = book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &c.from1904})
		_ = book.SetSheetCol("Sheet1", "B3", &[]any{"v", c.value})
		_ = book.SetCellStyle("Sheet1", "B4", "B4", style)
		file, _ := book.WriteToBuffer()
		sheet, err := Open(file.Bytes(), "", func(int64) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		if text, _ := io.ReadAll(sheet); strings.TrimSpace(string(text)) != "v\n"+c.want {
			t.Errorf("%v as %s gives %q, want %s", c.value, c.code, text, c.want)
		}
	}
}
