package problem

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/random"
)

// leakSample bounds the rows that are searched for a leak.
const leakSample = 2048

// giveawayWarning speaks up if one of the most important columns all but fixes the target alone.
func (p *Problem) giveawayWarning(importance []Importance) string {
	const suspects, fewestRows = 3, 30
	if len(p.columns) < 2 || len(p.Train) < fewestRows {
		return ""
	}
	rows := dataset.Sample(p.Train, leakSample)
	// Shuffled, rows with equal cells are not neighbours through the table's own order.
	random.New(0, assessStream).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for _, suspect := range importance[:min(len(importance), suspects)] {
		if column, err := p.table.Column(suspect.Column); err == nil && p.fixesTarget(column, rows) {
			return fmt.Sprintf("column %q alone gives the target away; if it is not known before the target is, add it to data.ignore", column.Name)
		}
	}
	return ""
}

// fixesTarget reports whether rows that are neighbours in column have far closer
// targets than rows that are neighbours by chance.
func (p *Problem) fixesTarget(column *dataset.Column, shuffled []int32) bool {
	const farCloser = 0.01
	sorted := slices.Clone(shuffled)
	slices.SortStableFunc(sorted, func(a, b int32) int { return cmp.Compare(column.Values[a], column.Values[b]) })
	steps := p.targetSteps(sorted)
	var pairs int
	var near, byChance float64
	for i, step := range steps {
		if column.Type != dataset.Category || column.Values[sorted[i]] == column.Values[sorted[i+1]] {
			near += step
			pairs++
		}
	}
	if column.Type != dataset.Category && p.Classes() > 0 {
		const classChange = 2 // the squared distance between two classes
		// Even a perfect column changes class this often, unless classes are too many to tell.
		near -= classChange * float64(min(p.Classes()-1, pairs/10))
	}
	for _, step := range p.targetSteps(shuffled) {
		byChance += step
	}
	return pairs > len(steps)/2 && near/float64(pairs) < farCloser*byChance/float64(len(steps))
}

// targetSteps returns the squared distance from each row's targets to the next row's.
func (p *Problem) targetSteps(rows []int32) []float64 {
	var steps []float64
	last := make([]float32, p.OutputWidth())
	p.eachTarget(rows, func(target []float32) {
		steps = append(steps, model.SquaredError(last, target))
		copy(last, target)
	})
	return steps[1:]
}

// repeatWarning speaks up if many test rows have the very inputs of a row that was learnt from.
func (p *Problem) repeatWarning(learnt []int32) string {
	const many = 0.1
	if len(p.Test) == 0 {
		return ""
	}
	tested := p.fingerprints(dataset.Sample(p.Test, leakSample))
	unmatched := make(map[uint64]int, len(tested))
	for _, fingerprint := range tested {
		unmatched[fingerprint]++
	}
	var repeats int
	for _, fingerprint := range p.fingerprints(learnt) {
		if count, ok := unmatched[fingerprint]; ok {
			repeats += count
			delete(unmatched, fingerprint)
		}
	}
	share := float64(repeats) / float64(len(tested))
	if share < many {
		return ""
	}
	return fmt.Sprintf("%.0f%% of the test rows recur in training, so the test score may flatter the network; remove duplicate rows, or set data.group", 100*share)
}

// fingerprints hashes the input cells of each row.
func (p *Problem) fingerprints(rows []int32) []uint64 {
	hashes := make([]uint64, len(rows))
	for _, column := range p.columns {
		for i, row := range rows {
			h := (hashes[i] ^ uint64(math.Float32bits(column.Values[row]))) * 0x9e3779b97f4a7c15
			hashes[i] = h ^ h>>32
		}
	}
	return hashes
}
