package dataset

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
)

// A cellWriter appends a random cell for the column.
type cellWriter func(text []byte, rng *rand.Rand, column int) []byte

func decimalCell(digits int) cellWriter {
	return func(text []byte, rng *rand.Rand, _ int) []byte {
		return strconv.AppendFloat(text, rng.NormFloat64(), 'f', digits, 64)
	}
}

// censusCell mixes small numbers, large ones and labels, each after a space.
func censusCell(text []byte, rng *rand.Rand, column int) []byte {
	text = append(text, ' ')
	switch column % 5 {
	case 0:
		return strconv.AppendInt(text, rng.Int64N(90), 10)
	case 1:
		return strconv.AppendInt(text, rng.Int64N(500_000), 10)
	}
	labels := []string{"Private", "Never-married", "Self-employed", "Male", "Bachelors", "Married-civil-spouse", "?", "United-States"}
	return append(text, labels[rng.IntN(len(labels))]...)
}

func randomCSV(rows, columns int, separator byte, write cellWriter) []byte {
	rng := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for row := -1; row < rows; row++ {
		for column := range columns {
			if row < 0 {
				text = fmt.Appendf(text, "c%d", column)
			} else {
				text = write(text, rng, column)
			}
			text = append(text, separator)
		}
		text[len(text)-1] = '\n'
	}
	return text
}

func benchmarkFiles(b *testing.B, run func(b *testing.B, file []byte)) {
	for _, shape := range []struct {
		name          string
		rows, columns int
		separator     byte
		write         cellWriter
	}{
		{"decimals", 100_000, 50, ',', decimalCell(6)},
		{"short-decimals", 100_000, 50, ',', decimalCell(3)},
		{"full-precision", 50_000, 50, ',', decimalCell(-1)},
		{"wide", 2000, 5000, ',', decimalCell(6)},
		{"decimal-commas", 100_000, 50, ';', func(text []byte, rng *rand.Rand, _ int) []byte {
			return fmt.Appendf(text, "%d,%04d", rng.IntN(1000), rng.IntN(10_000))
		}},
		{"pixels", 100_000, 64, ',', func(text []byte, rng *rand.Rand, _ int) []byte {
			return strconv.AppendInt(text, rng.Int64N(256), 10)
		}},
		{"census", 200_000, 15, ',', censusCell},
		{"quoted", 200_000, 15, ',', func(text []byte, rng *rand.Rand, column int) []byte {
			return append(censusCell(append(text, '"'), rng, column), '"')
		}},
		{"times", 200_000, 4, ',', func(text []byte, rng *rand.Rand, _ int) []byte {
			return time.Unix(1.6e9+rng.Int64N(1e8), 0).UTC().AppendFormat(text, time.DateTime)
		}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			file := randomCSV(shape.rows, shape.columns, shape.separator, shape.write)
			b.SetBytes(int64(len(file)))
			b.ReportAllocs()
			run(b, file)
		})
	}
}

func BenchmarkRead(b *testing.B) {
	benchmarkFiles(b, func(b *testing.B, file []byte) {
		for b.Loop() {
			if _, err := Read(bytes.NewReader(file), ReadOptions{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkReadParquet reads the tables of BenchmarkRead, and counts the bytes of their CSV.
func BenchmarkReadParquet(b *testing.B) {
	benchmarkFiles(b, func(b *testing.B, file []byte) {
		table := mustRead(b, string(file), ReadOptions{})
		schema := parquet.Group{}
		for _, c := range table.Columns {
			schema[c.Name] = parquet.Optional(map[Type]parquet.Node{
				Number: parquet.Leaf(parquet.DoubleType), Date: parquet.Timestamp(parquet.Microsecond), Category: parquet.Encoded(parquet.String(), &parquet.RLEDictionary),
			}[c.Type])
		}
		var packed bytes.Buffer
		w := parquet.NewWriter(&packed, parquet.NewSchema("table", schema), parquet.Compression(&parquet.Snappy))
		slices.SortFunc(table.Columns, func(a, b Column) int { return strings.Compare(a.Name, b.Name) })
		for i, c := range table.Columns {
			values := make([]parquet.Value, table.Rows)
			for row, v := range c.Values {
				value := parquet.DoubleValue(float64(v))
				switch c.Type {
				case Category:
					value = parquet.ByteArrayValue([]byte(c.Categories[int(v)]))
				case Date:
					value = parquet.Int64Value(c.Origin.UnixMicro() + int64(float64(v)*secondsPerDay)*1e6)
				}
				values[row] = value.Level(0, 1, i)
			}
			if _, err := w.ColumnWriters()[i].WriteRowValues(values); err != nil {
				b.Fatal(err)
			}
		}
		if err := w.Close(); err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			if _, err := Read(bytes.NewReader(packed.Bytes()), ReadOptions{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkReadLike(b *testing.B) {
	benchmarkFiles(b, func(b *testing.B, file []byte) {
		want := wantAll(mustRead(b, string(file), ReadOptions{}))
		for b.Loop() {
			if _, err := ReadLike(bytes.NewReader(file), want, ReadOptions{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkOneRecord(b *testing.B) {
	want := wantAll(Penguins())[1:]
	rows := []map[string]any{{
		"island": "Dream", "bill_length_mm": 39.1, "bill_depth_mm": 18.7, "flipper_length_mm": 181.0, "body_mass_g": 3750.0, "sex": "male", "year": 2007.0,
	}}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := FromRecords(rows, want); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkStored(b *testing.B) {
	table := mustRead(b, string(randomCSV(100_000, 50, ',', decimalCell(6))), ReadOptions{})
	var stored bytes.Buffer
	size, err := table.WriteTo(&stored)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("write", func(b *testing.B) {
		b.SetBytes(size)
		for b.Loop() {
			if _, err := table.WriteTo(io.Discard); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("read", func(b *testing.B) {
		b.SetBytes(size)
		for b.Loop() {
			if _, err := ReadStored(bytes.NewReader(stored.Bytes())); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkMillionRows reports the most memory held, over the table's size as float32.
func BenchmarkMillionRows(b *testing.B) {
	const rows, columns, repeats = 1_000_000, 50, 200
	header, body, _ := strings.Cut(string(randomCSV(rows/repeats, columns, ',', decimalCell(6))), "\n")
	b.SetBytes(int64(len(body)) * repeats)
	var peak uint64
	for b.Loop() {
		parts := []io.Reader{strings.NewReader(header + "\n")}
		for range repeats {
			parts = append(parts, strings.NewReader(body))
		}
		done := make(chan error)
		go func() {
			_, err := Read(io.MultiReader(parts...), ReadOptions{})
			done <- err
		}()
		for reading := true; reading; {
			select {
			case err := <-done:
				if reading = false; err != nil {
					b.Fatal(err)
				}
			case <-time.After(2 * time.Millisecond):
				var m runtime.MemStats
				runtime.ReadMemStats(&m)
				peak = max(peak, m.Sys-m.HeapReleased)
			}
		}
	}
	b.ReportMetric(float64(peak)/(4*rows*columns), "peak/size")
}
