package sheet

import (
	"fmt"
	"strings"
)

// A lineTally counts lines, and keeps the first few.
type lineTally struct {
	count int
	first [3]int
}

func (t *lineTally) add(line int) {
	if t.count < len(t.first) {
		t.first[t.count] = line
	}
	t.count++
}

// absorb moves the lines of other to t.
func (t *lineTally) absorb(other *lineTally) {
	listed := min(other.count, len(other.first))
	for _, line := range other.first[:listed] {
		t.add(line)
	}
	t.count += other.count - listed
	other.count = 0
}

func (t *lineTally) String() string {
	if t.count == 1 {
		return fmt.Sprint("line ", t.first[0])
	}
	listed := strings.ReplaceAll(strings.Trim(fmt.Sprint(t.first[:min(t.count, len(t.first))]), "[]"), " ", ", ")
	if t.count > len(t.first) {
		listed += fmt.Sprintf(" and %d more", t.count-len(t.first))
	}
	return "lines " + listed
}
