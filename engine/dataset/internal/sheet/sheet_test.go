package sheet

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"
)

// The file spans many blocks, so rows, quotes and characters straddle their edges.
func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "bcd", "é", "合", ",", `"`, "\n", " ", ";"}
	var file bytes.Buffer
	file.WriteString("one,two,three\n")
	w := csv.NewWriter(&file)
	rows, lines := make([][]string, 60_000), []int{2}
	for i := range rows {
		for range 3 {
			text := "<"
			for range rng.IntN(8) {
				text += pieces[rng.IntN(4+i%2*5)]
			}
			rows[i] = append(rows[i], text+">")
		}
		lines = append(lines, lines[i]+1+strings.Count(strings.Join(rows[i], ""), "\n"))
	}
	if err := w.WriteAll(rows); err != nil {
		t.Fatal(err)
	}

	r, err := Open(&file, Options{})
	if err != nil {
		t.Fatal(err)
	}
	next := 0
	for last := false; !last; {
		var b *Block
		if b, last, err = r.Next(); err != nil {
			t.Fatal(err)
		}
		for row, line := range b.Lines {
			for column, want := range rows[next] {
				if got := string(b.Cell(row, column)); got != want || line != lines[next] {
					t.Fatalf("got %q on line %d, want %q on line %d", got, line, want, lines[next])
				}
			}
			next++
		}
	}
	if next != len(rows) {
		t.Errorf("read %d rows of %d", next, len(rows))
	}
}
