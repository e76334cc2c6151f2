package breed

import (
	"math"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// Work is planned in nominal seconds: what it takes on one current core with
// vector kernels. They follow from sizes alone, so a plan repeats exactly.

// A bulk is what the cost of training a network depends on.
type bulk struct {
	size  int // weights and biases, live or not
	nodes int // inputs included
}

func stackBulk(inputs int, hidden []int, outputs int) bulk {
	b := bulk{nodes: inputs + outputs}
	for _, width := range hidden {
		b.size, b.nodes, inputs = b.size+(inputs+1)*width, b.nodes+width, width
	}
	b.size += (inputs + 1) * outputs
	return b
}

// networkBulk returns n's bulk if it were to read so many inputs.
func networkBulk(n *nn.Network, inputs int) (b bulk) {
	for _, expert := range n.Experts {
		one := stackBulk(inputs, expert.Hidden(), expert.Outputs())
		b.size, b.nodes = b.size+one.size, b.nodes+one.nodes
	}
	return b
}

// epoch returns the nominal seconds of one pass over so many rows.
func (b bulk) epoch(rows, batch int) float64 {
	const (
		weightAndRow  = 3.0e-11
		nodeAndRow    = 4.0e-10
		weightAndStep = 1.2e-10
		step          = 5.0e-7
	)
	size := float64(b.size)
	return float64(rows)*(size*weightAndRow+float64(b.nodes)*nodeAndRow) + math.Ceil(float64(rows)/float64(batch))*(size*weightAndStep+step)
}

// How a run on a table divides its time. What the search leaves goes to growing
// the winner and refitting it.
const (
	searchShare = 0.5
	ladderShare = 0.12
)

// searchRows is the most rows that members are compared on.
const searchRows = 40_000

// An effort is how much work a run on a table plans to do.
type effort struct {
	seconds float64 // in all
	timed   bool    // a clock will end the search
	fits    int     // how many trainings the search can afford at the least
	folds   int     // that a promising member is trained on
	parts   int     // that the rows are cut into
}

func (c *Config) effort(p *problem.Problem, base fit.Config) effort {
	const (
		fewestFits, mostFits = 24, 320
		enoughValidation     = 5000 // rows, past which more folds tell little
	)
	all := len(p.Train) + len(p.Validation)
	rows := min(all, searchRows)
	usual := stackBulk(p.InputWidth(""), []int{64, 64}, p.OutputWidth())
	oneFit := usual.epoch(rows, *base.Training.BatchSize) * float64(*base.Training.Epochs)

	e := effort{seconds: c.Seconds, timed: c.Seconds > 0, parts: 5}
	if !e.timed {
		e.seconds = min(max(400*oneFit, 2), 12) + 8*usual.epoch(all, *base.Training.BatchSize)
	}
	e.fits = int(min(max(searchShare*e.seconds/oneFit, fewestFits), mostFits))
	e.folds = min(e.fits/fewestFits, e.parts, 1+e.parts*enoughValidation/(rows+1))
	if e.fits == mostFits && rows < enoughValidation/5 {
		e.folds, e.parts = 10, 10
	}
	return e
}

// perFit returns the most that one member may spend on one fold.
func (e effort) perFit() float64 { return searchShare * e.seconds / float64(e.fits) }

// members returns about how many members the search can afford: most drop out before the last fold.
func (e effort) members() int { return 2 * e.fits / (1 + e.folds) }

func (e effort) population() int { return min(max(e.members()/4, 8), 12) }

func (e effort) generations(population int) int {
	generations := min(max(e.members()/population, 3), 12)
	if e.timed {
		// Members often cost less than they may, and there may be several cores.
		return 4 * generations
	}
	return generations
}

// Memory returns about how many bytes a run of a resolved config takes on so many slots, besides p's own.
func (c Config) Memory(p *problem.Problem, slots int) int64 {
	const (
		perMember = 6  // two generations with their masks, and a checkpoint
		perSlot   = 24 // a trainer, the networks of a trial's folds, and their pruning
	)
	rows, values := len(p.Train)+len(p.Validation), 0
	widest := p.InputWidth("")
	for _, encoding := range c.encodings(p) {
		width := p.InputWidth(encoding)
		widest, values = max(widest, width), values+2*min(rows, searchRows)*(width+p.OutputWidth())
	}
	values += rows * (widest + p.OutputWidth())
	if !c.validates(p) {
		values += rows * (widest + p.OutputWidth())
	}
	size := c.space().largest(widest, p.OutputWidth()).size
	return 4 * (int64(values) + int64(size)*int64(perMember**c.Evolution.Population+perSlot*slots))
}
