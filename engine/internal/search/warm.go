package search

import (
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/model"
)

// ownEncoding is the encoding of a member that fine-tunes the network that the job goes on from.
const ownEncoding = ""

// validatesStart reports whether there are enough rows that the given network has not learnt, to validate on those alone.
func (r *Run) validatesStart() bool {
	const leastRows, leastShare = 20, 0.05
	p := r.problem
	rows := len(p.Train) + len(p.Validation)
	return len(p.Learnt) == 0 || float64(rows-len(p.Learnt)) >= max(leastRows, leastShare*float64(rows))
}

// given returns the network to warm-start from, or nil. It is left out if the spec rules out its shape,
// or if it may have overfitted and no unseen rows can show that: it would then win every comparison.
func (r *Run) given() *model.Model {
	start := r.config.Start
	if start == nil || !r.config.Space.Contains(start.Network) || r.problem.Unvalidated && !r.validatesStart() {
		return nil
	}
	return start
}

// givenStudent returns the given network, scored as it is, or nil if it cannot be the answer.
func (r *Run) givenStudent() *student {
	given := r.given()
	if given == nil || !r.config.Caps.Allow(given) {
		return nil
	}
	m := &model.Model{Network: given.Network, Inputs: given.Inputs, Outputs: r.problem.Outputs}
	return new(r.score((*stored.Model)(m), r.predictHoldout(m)))
}

// warm reports whether a member fine-tunes the given network.
func (r *Run) warm(g genome.Genome) bool {
	return g.Hyperparameters.Encoding == ownEncoding && r.given() != nil
}
