package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A table is one entry of an index.json.
type table struct {
	Name, File, Target, Task, Separator string

	train, test []byte   // each a CSV file, with its lines as they were
	answers     []string // the target's cell in each test row
}

// split reads the table, and makes row i a test row if its Fibonacci hash is in the lowest quarter.
func (t *table) split(folder string) error {
	text, err := os.ReadFile(filepath.Join(folder, t.File))
	if err != nil {
		return err
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.TrimLeadingSpace = []rune(t.Separator + ",")[0], t.Separator != "\t"
	header, err := reader.Read()
	if err != nil {
		return err
	}
	target := slices.Index(header, t.Target)
	if target < 0 {
		return fmt.Errorf("%s has no column %q", t.File, t.Target)
	}
	t.train, t.test = slices.Clone(text[:reader.InputOffset()]), slices.Clone(text[:reader.InputOffset()])
	for i := uint32(0); ; i++ {
		start := reader.InputOffset()
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if line := text[start:reader.InputOffset()]; i*2654435761 < 1<<30 {
			t.test, t.answers = append(t.test, line...), append(t.answers, record[target])
		} else {
			t.train = append(t.train, line...)
		}
	}
}

// testError returns the error rate of predictions, or their RMSE over the answers' standard deviation.
func (t *table) testError(predictions []any) (float64, error) {
	if len(predictions) != len(t.answers) {
		return 0, fmt.Errorf("%s: %d predictions for %d rows", t.Name, len(predictions), len(t.answers))
	}
	rows := float64(len(t.answers))
	var missed, sum, squares float64
	for i, answer := range t.answers {
		if t.Task == "classification" {
			if predictions[i] != answer {
				missed++
			}
			continue
		}
		want, err := strconv.ParseFloat(answer, 64)
		got, isNumber := predictions[i].(float64)
		if err != nil || !isNumber {
			return 0, fmt.Errorf("%s: cannot compare %v with %q", t.Name, predictions[i], answer)
		}
		missed, sum, squares = missed+(got-want)*(got-want), sum+want, squares+want*want
	}
	if t.Task == "classification" {
		return missed / rows, nil
	}
	return math.Sqrt(missed / (squares - sum*sum/rows)), nil
}

// ratio compares two test errors. An error rate is given one row's worth more,
// so that a perfect score stays finite.
func (t *table) ratio(ours, theirs float64) float64 {
	var row float64
	if t.Task == "classification" {
		row = 1 / float64(len(t.answers))
	}
	return (ours + row) / (theirs + row)
}
