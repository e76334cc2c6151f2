package dataset

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/xuri/excelize/v2"
)

// saved is a file that testdata/make.py wrote with pandas, pyarrow or openpyxl.
func saved(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

var formatNames = map[string]string{"homes.parquet": "Parquet", "types.parquet": "Parquet", "homes.xlsx": "xlsx", "homes.jsonl": "JSON Lines"}

func TestEveryFormatGivesTheSameTable(t *testing.T) {
	want := mustRead(t, saved(t, "homes.csv"), ReadOptions{})
	mentions(t, describe(want), "area number: 40.125 95.625", "zip category: 00000 02134", "built date: 1990-01-02 1991-01-26", "viewed time: 00:00:00 07:13:00", "power number: 3 6")
	for _, name := range []string{"homes.parquet", "homes.xlsx", "homes.jsonl"} {
		got := mustRead(t, saved(t, name), ReadOptions{})
		like, err := ReadLike(strings.NewReader(saved(t, name)), wantAll(want), ReadOptions{Keep: []string{"ZIP", "rooms"}})
		if err != nil {
			t.Fatal(err)
		}
		for _, table := range []*Table{got, like} {
			if describe(table) != describe(want) || !reflect.DeepEqual(wantAll(table), wantAll(want)) {
				t.Errorf("%s gives\n%s\n%v, want\n%s\n%v", name, describe(table), wantAll(table), describe(want), wantAll(want))
			}
		}
		if zip, rooms := like.Kept[0], like.Kept[1]; zip.Name != "zip" || zip.Cells[1] != "02134" || rooms.Cells[59] != "4" {
			t.Errorf("%s keeps %q", name, like.Kept)
		}
	}
}

func TestParquetTypesHold(t *testing.T) {
	table := mustRead(t, saved(t, "types.parquet"), ReadOptions{})
	const want = "flag category: true _ false; digits category: 10 20 10; money number: -1.25 300.1 _; " +
		"card category: 18446744073709551615 18446744073709551614 18446744073709551615; half number: 0.5 -2 _; " +
		"at date: 1970-01-01 1970-01-02 _; place.x number: 1 _ 3; place.y number: _ _ 4; tags ignored:; blob ignored:"
	if got := describe(table); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	mentions(t, table.Warnings, "lists", "not UTF-8", "type=digits:number")
}

type reading struct {
	Step  int64    `parquet:"step,delta"`
	Level *float64 `parquet:"level,optional"`
	Gain  float32  `parquet:"gain,split"`
	Mark  int32    `parquet:"mark,dict"`
	Site  string   `parquet:"site,dict"`
	Note  string   `parquet:"note"`
}

func asParquet[T any](t testing.TB, rows []T, options ...parquet.WriterOption) string {
	t.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestLongParquetFilesMatchTheirCSV(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	rows := make([]reading, 12_000)
	want := describe(mustRead(t, fileOf("step,level,gain,mark,site,note", len(rows), func(i int) string {
		r, level := &rows[i], ""
		*r = reading{Step: 1_700_000_000 + 3*int64(i), Gain: rng.Float32(), Mark: max(rng.Int32N(90)-10, 0), Site: fmt.Sprint("s", rng.IntN(9)), Note: fmt.Sprint("n", rng.IntN(99))}
		if r.Mark == 0 {
			r.Mark = -999
		}
		if rng.IntN(4) > 0 {
			r.Level = new(rng.NormFloat64())
			level = fmt.Sprint(*r.Level)
		}
		return fmt.Sprint(r.Step, ",", level, ",", r.Gain, ",", r.Mark, ",", r.Site, ",", r.Note)
	}), ReadOptions{}))
	for i, codec := range []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Lz4Raw, &parquet.Brotli} {
		file := asParquet(t, rows, parquet.Compression(codec), parquet.DataPageVersion(1+i%2), parquet.MaxRowsPerRowGroup(7000), parquet.PageBufferSize(40_000))
		if got := describe(mustRead(t, file, ReadOptions{})); got != want {
			t.Errorf("%s gives %.200s", codec, got)
		}
	}
}

func TestSheets(t *testing.T) {
	book := saved(t, "homes.xlsx")
	mentions(t, mustRead(t, book, ReadOptions{}).Warnings, `read the sheet "Homes"`, "sheet=", "Few")
	if few := mustRead(t, book, ReadOptions{Sheet: "few"}); few.Rows != 5 {
		t.Errorf("the sheet that was named has %d rows", few.Rows)
	}
	_, err := Read(strings.NewReader(book), ReadOptions{Sheet: "Home"})
	mentions(t, err, `did you mean "Homes"`)
	_, err = Read(strings.NewReader(book), ReadOptions{Types: []string{"town:number"}})
	mentions(t, err, "line 5", "not a number")
}

func asWorkbook(t *testing.T, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("C", i+2), &row); err != nil {
			t.Fatal(err)
		}
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestAWorkbooksTypesHold(t *testing.T) {
	for want, rows := range map[string][][]any{
		"a category: 10 20; b number: 10 20; c number: 10 20": {{"a", "b", "c"}, {"10", 10, "10"}, {"20", 20, 20}},
		"a number: 10 20; b number: 1 2":                      {{"a", "b"}, {"10", "1"}, {"20", "2"}},
		"a number: 1.234 1.5; b number: 1234 1.5":             {{"a", "b"}, {1.234, "1.234"}, {"1,5", "1,5"}},
	} {
		if got := describe(mustRead(t, asWorkbook(t, rows...), ReadOptions{})); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestJSONLinesWhoseRowsShareNoKeysAreRefusedEarly(t *testing.T) {
	withKeys := func(keys int) string {
		var file strings.Builder
		for i := range 20_000 {
			fmt.Fprintf(&file, "{\"k%d\":%d}\n", i%keys, i)
		}
		return file.String()
	}
	_, err := Read(strings.NewReader(withKeys(20_000)), ReadOptions{Grown: func(size int64) error {
		if size > 32<<20 {
			return errNoRoom
		}
		return nil
	}})
	if mentions(t, err, "JSON Lines", "the same keys"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if table := mustRead(t, withKeys(250), ReadOptions{}); len(table.Columns) != 250 {
		t.Errorf("a sparse table has %d columns", len(table.Columns))
	}
}

func TestJSONLines(t *testing.T) {
	for file, want := range map[string]string{
		`{"a":1.234,"b":"x"}` + "\r\n\n" + `{"b":"y\u00e9","a":null}` + "\n" + `{"c":true,"a":2e1}`: "a number: 1.234 _ 20; b category: x yé _; c category: _ _ true",
		"\ufeff[ {\"a\":1},\n{\"a\":2} ]":                    "a number: 1 2",
		`{"a":1.234}{"a":"1,5"}{"a":2.345}`:                  "a number: 1.234 1.5 2.345",
		`{"n":"1","x":"1.5"}{"n":"2","x":"2.5"}`:             "n category: 1 2; x number: 1.5 2.5",
		`{"tags":[1],"n":1}` + "\n" + `{"tags":[2],"n":"3"}`: "tags category: [1] [2]; n number: 1 3",
	} {
		if got := describe(mustRead(t, file, ReadOptions{})); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}

	// A key that first appears many batches in.
	const rows = 70_000
	late := strings.Repeat(`{"a":1}`+"\n", rows) + `{"b":7,"a":2}`
	table := mustRead(t, late, ReadOptions{Types: []string{"b:category"}})
	like, err := ReadLike(strings.NewReader(late), []Wanted{{Name: "B", Type: Number}, {Name: "a", Type: Number}}, ReadOptions{Keep: []string{"b"}})
	if err != nil {
		t.Fatal(err)
	}
	if b := table.Columns[1]; b.Type != Category || b.Missing != rows || like.Columns[0].Values[rows] != 7 || like.Columns[1].Values[rows] != 2 || like.Kept[0].Cells[rows] != "7" {
		t.Errorf("b is a %s with %d missing", b.Type, b.Missing)
	}

	for file, says := range map[string]string{
		`{"a":1}` + "\n" + `{"a":NaN}`: "row 2 of the JSON Lines file", `{"a":1}` + "\n5": "not an object", `{"a":1,"a":2}`: "twice", `{}`: "no columns", `[{"a":1}`: "cut short",
	} {
		_, err := Read(strings.NewReader(file), ReadOptions{})
		mentions(t, err, says)
	}
}

func TestAColumnNamedLikeAFormatIsCSV(t *testing.T) {
	if got := describe(mustRead(t, "PAR1,PK\n1,2\n3,4\n", ReadOptions{})); got != "par1 number: 1 3; pk number: 2 4" {
		t.Errorf("got %s", got)
	}
}

var errNoRoom = errors.New("no room")

// readCapped reads with room for 64 MiB, and fails the test if more was allocated.
func readCapped(t *testing.T, file string) (*Table, error) {
	t.Helper()
	const room = 64 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	table, err := Read(strings.NewReader(file), ReadOptions{Grown: func(size int64) error {
		if size > room {
			return errNoRoom
		}
		return nil
	}})
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 2*room {
		t.Errorf("%d MiB were allocated, and the error is %v", (after.TotalAlloc-before.TotalAlloc)>>20, err)
	}
	return table, err
}

func TestDamagedFilesAreRefusedByTheirFormat(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for name, format := range formatNames {
		file := saved(t, name)
		for _, size := range []int{30, len(file) / 2, len(file) - 3} {
			_, err := readCapped(t, file[:size])
			mentions(t, err, format)
		}
		// Only a zip archive has checksums throughout. Elsewhere damage may pass for another value.
		whole := describe(mustRead(t, file, ReadOptions{}))
		for range 60 {
			damaged := []byte(file)
			copy(damaged[30+rng.IntN(len(file)-30):], "\xff\xff\xff\xff\x07"[rng.IntN(4):])
			if table, err := readCapped(t, string(damaged)); err != nil {
				mentions(t, err, format)
			} else if format == "xlsx" && describe(table) != whole {
				t.Errorf("a damaged workbook gives %s", describe(table))
			}
		}
	}
}

// rezipped is a workbook with its sheets written anew.
func rezipped(t *testing.T, book string, write func(w io.Writer, sheet []byte)) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, part := range archive.File {
		if !strings.HasSuffix(part.Name, "sheet2.xml") {
			_ = w.Copy(part)
			continue
		}
		r, _ := part.Open()
		sheet, _ := io.ReadAll(r)
		out, _ := w.Create(part.Name)
		write(out, sheet)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestASheetThatEndsEarlyIsRefused(t *testing.T) {
	_, err := readCapped(t, rezipped(t, saved(t, "homes.xlsx"), func(w io.Writer, sheet []byte) {
		_, _ = w.Write(sheet[:bytes.LastIndex(sheet, []byte("<row"))])
	}))
	mentions(t, err, "xlsx", "cut short")
}

func TestFilesThatUnpackPastTheMemoryAreRefused(t *testing.T) {
	type text struct{ Text string }
	for format, file := range map[string]string{
		"xlsx":    rezipped(t, saved(t, "homes.xlsx"), func(w io.Writer, _ []byte) { _, _ = w.Write(make([]byte, 40<<20)) }),
		"Parquet": asParquet(t, slices.Repeat([]text{{strings.Repeat("x", 1<<19)}}, 48), parquet.Compression(&parquet.Zstd), parquet.PageBufferSize(64<<20)),
	} {
		_, err := readCapped(t, file)
		if mentions(t, err, format); !errors.Is(err, errNoRoom) || len(file) > 4<<20 {
			t.Errorf("%d bytes of %s give %v", len(file), format, err)
		}
	}
}

func FuzzParquet(f *testing.F) {
	f.Add([]byte(saved(f, "types.parquet")))
	f.Add([]byte(saved(f, "homes.parquet")))
	f.Fuzz(func(t *testing.T, file []byte) {
		if table, err := readCapped(t, string(file)); err == nil {
			checkTable(t, table)
		}
	})
}

func TestAColumnThatIsWantedTwiceKeepsItsPlaces(t *testing.T) {
	const file = "a,d\n1,2024-01-31\n2,2024-02-29\n"
	want := wantAll(mustRead(t, file, ReadOptions{}))
	want = append(want, want[0])
	like, err := ReadLike(strings.NewReader(file), want, ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got := wantAll(like); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestKeepNamesABinaryColumn(t *testing.T) {
	_, err := ReadLike(strings.NewReader(saved(t, "types.parquet")), nil, ReadOptions{Keep: []string{"blob"}})
	if err == nil || !strings.Contains(err.Error(), "keep=blob") {
		t.Errorf("got %v", err)
	}
}
