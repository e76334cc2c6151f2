package problem

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/indices"
)

// LearntRows returns how many of t's rows equal one that the network learnt from. It is 0 if that is not known.
func (s *Start) LearntRows(t *dataset.Table) (learnt int) {
	if s.Problem == nil || !s.Problem.Tabular() {
		return 0
	}
	p := &Problem{table: t, start: s}
	for _, part := range p.pastParts(indices.UpTo(int32(t.Rows))) {
		if s.learnt(part) {
			learnt++
		}
	}
	return learnt
}
