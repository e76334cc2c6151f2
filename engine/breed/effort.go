package breed

import (
	"cmp"
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
)

// How a run on a table divides its time. What the search leaves goes to growing
// the winner and refitting it.
const (
	searchShare = 0.4
	ladderShare = 0.12
)

// searchRows returns the most rows that members are compared on.
func searchRows(p *problem.Problem) int {
	const values = 6 << 20
	return min(max(values/p.InputWidth(dataset.Standard), 40_000), 120_000)
}

// An effort is how much work a run on a table plans to do.
type effort struct {
	seconds     float64 // in all
	perFit      float64 // the most that one member may spend on one fold
	generations int     // by default
	parts       int     // that the rows are cut into
	folds       int     // of those parts, how many a promising member is judged on
}

// speed returns roughly how many nominal seconds a kernel set does in one.
func speed(k *kernel.Set) float64 {
	return cmp.Or(map[string]float64{"avx2": 0.5, "neon": 0.15, "go": 0.03}[k.Name], 1)
}

// effort plans a run for kernels of the given speed.
func (c *Config) effort(p *problem.Problem, base fit.Config, speed float64) effort {
	all, batch := len(p.Train)+len(p.Validation), *base.Training.BatchSize
	rows := min(all, searchRows(p))
	usual := stackBulk(p.InputWidth(dataset.Standard), []int{96, 96}, p.OutputWidth())
	usualFit := usual.epoch(rows, batch) * float64(*base.Training.Epochs)

	e := effort{seconds: c.Seconds * speed, parts: 5}
	if c.Seconds == 0 {
		const fits, shortest, longest, refitEpochs = 400, 4, 16, 8
		e.seconds = min(max(fits*usualFit, shortest), longest) + refitEpochs*usual.epoch(all, batch)
		e.seconds *= min(2*speed, 1) // slower kernels may take twice as long, and past that do less
	}
	// More time goes in about equal measure to validation rows, to each fit and to generations.
	validationRows := 1500 * math.Pow(e.seconds, 0.75)
	if 250*usualFit < e.seconds && rows < 1000 {
		e.parts = 10 // a small table can afford to hold fewer rows out at a time
	}
	e.folds = min(max(int(validationRows)*e.parts/rows, 1), e.parts)
	// Half the members drop out after each of the first two heats.
	fits := float64(len(temperaments(p))) * (0.6 + 0.4*float64(e.folds))
	fewest := max(0.72*math.Sqrt(e.seconds), 1) // generations, if each member spends all it may
	e.perFit = searchShare * e.seconds / (fits * fewest)
	e.generations = min(max(int(2*fewest*max(e.perFit/usualFit, 1)), 3), 10)
	if c.Seconds > 0 {
		// The clock decides: members often cost less than they may, and there may be several cores.
		e.generations = max(2*e.generations, 20)
	}
	return e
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
		widest = max(widest, width)
		values += 2 * min(rows, searchRows(p)) * (width + p.OutputWidth())
	}
	values += rows * (widest + p.OutputWidth())
	if !c.validates(p) {
		values += rows * (widest + p.OutputWidth())
	}
	size := c.space().largest(widest, p.OutputWidth()).size
	return 4 * (int64(values) + int64(size)*int64(perMember**c.Evolution.Population+perSlot*slots))
}
