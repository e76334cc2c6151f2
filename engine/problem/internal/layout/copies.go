package layout

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// Copies are the rows that are equal in every input and in the target.
type Copies struct {
	// Groups numbers the sets of equal rows, by row of the table. It is NaN for a row that has no copy.
	Groups []float32
	// Share is the share of rows that repeat an earlier one, in the stratum where that is highest.
	Share float64
	// Count is how many do in all.
	Count int

	table   *Table
	columns []*dataset.Column
	hashes  []uint64 // for each of the rows
	sets    []int32  // of each set, one position among the rows
}

// CopiedShare estimates [Copies.Share] from a sample of the rows. It is drawn by their cells, and so has all of a row's copies or none.
func CopiedShare(t *Table) float64 {
	const sampled = 1 << 17
	sample := *t
	sample.Rows = nil
	for i, hash := range dataset.Fingerprints(t.compared(), t.Rows) {
		if hash%uint64(1+len(t.Rows)/sampled) == 0 {
			sample.Rows = append(sample.Rows, t.Rows[i])
		}
	}
	return FindCopies(&sample).Share
}

func (t *Table) compared() []*dataset.Column { return append(slices.Clip(t.Inputs), t.Target) }

// FindCopies returns the copies among t's rows.
func FindCopies(t *Table) *Copies {
	c := &Copies{table: t, columns: t.compared()}
	c.hashes = dataset.Fingerprints(c.columns, t.Rows)
	c.Groups = slices.Repeat([]float32{float32(math.NaN())}, len(t.Strata))
	rows, repeats := make([]int, max(t.classes(), 1)), make([]int, max(t.classes(), 1))
	firsts := make(map[uint64]int32, len(t.Rows))
	for i, row := range t.Rows {
		class := min(int(t.Strata[row]), len(rows)-1)
		rows[class]++
		first, seen := firsts[c.hashes[i]]
		if !seen {
			firsts[c.hashes[i]] = int32(i)
			continue
		}
		if original := t.Rows[first]; math.IsNaN(float64(c.Groups[original])) {
			c.Groups[original] = float32(len(c.sets))
			c.sets = append(c.sets, first)
		}
		c.Groups[row] = c.Groups[t.Rows[first]]
		repeats[class]++
	}
	for class, count := range repeats {
		const fewest = 10
		if c.Count += count; count >= fewest {
			c.Share = max(c.Share, float64(count)/float64(rows[class]))
		}
	}
	return c
}

// BeyondChance reports whether the rows were copied. Where columns have so few
// values that rows recur by chance, the rows to come will recur too.
//
// Chance shows in two ways: a row recurs about as often as its cells would meet
// if drawn apart, or it has a near twin, which differs in just one cell.
func (c *Copies) BeyondChance() bool {
	const (
		sampled, fewestSets = 256, 10
		mostByChance        = 0.25 // of the sets
		likely              = 0.1  // of a set's rows, that independent cells would give
	)
	rows, sets := c.table.Rows, dataset.Sample(c.sets, sampled)
	if len(sets) < fewestSets || len(rows)-c.Count < fewestRows {
		return false
	}
	twinned := map[uint64]bool{}
	expected := slices.Repeat([]float64{float64(len(rows))}, len(sets))
	for _, column := range c.columns {
		cells := dataset.Fingerprints([]*dataset.Column{column}, rows)
		rests := make(map[uint64]uint64, len(sets)) // from a hash without this cell to the whole one
		for _, i := range sets {
			rests[c.hashes[i]-cells[i]] = c.hashes[i]
		}
		for i, hash := range c.hashes {
			if whole, ok := rests[hash-cells[i]]; ok && whole != hash {
				twinned[whole], twinned[hash] = true, true
			}
		}
		if column != c.table.Target {
			for set, count := range occurrences(cells, sets) {
				expected[set] *= count / float64(len(rows))
			}
		}
	}
	var byChance float64
	for set, count := range occurrences(c.hashes, sets) {
		if twinned[c.hashes[sets[set]]] || expected[set] >= likely*count {
			byChance++
		}
	}
	return byChance <= mostByChance*float64(len(sets))
}

// occurrences counts how often the hash at each of places occurs.
func occurrences(hashes []uint64, places []int32) []float64 {
	seen := make(map[uint64]float64, len(places))
	for _, i := range places {
		seen[hashes[i]] = 0
	}
	for _, hash := range hashes {
		if count, wanted := seen[hash]; wanted {
			seen[hash] = count + 1
		}
	}
	counts := make([]float64, len(places))
	for at, i := range places {
		counts[at] = seen[hashes[i]]
	}
	return counts
}
