package search

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/search/teacher"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// sharesOf returns how the stages divide the work of a run on p. They add up to 1.
func sharesOf(p *problem.Problem) [finished]float64 {
	s := [finished]float64{starting: 0.01, breeding: 0.38, labelling: 0.06, distilling: 0.2, relabelling: 0.14, refitting: 0.21}
	if p.TestsLatest() {
		s[relabelling], s[refitting] = s[relabelling]/2, s[refitting]/2
		s[labellingLatest], s[updating] = s[relabelling], s[refitting]
	}
	return s
}

const (
	foldCount = 5
	// stoppedShare is about how much of its schedule a fit runs before it stops early.
	stoppedShare = 0.7
	// leastEpochScale is the shortest that schedules get before members are compared on fewer rows instead.
	leastEpochScale = 0.4
	fewestRows      = 1000 // that a plan cuts a table down to
)

// A plan is how much work a run does, and on how many rows. It follows from the config and the problem alone.
type plan struct {
	work        float64           // in nominal seconds
	shares      [finished]float64 // of that, by stage
	searchRows  int               // that members are compared on
	refitRows   int               // that the last teacher and student learn from
	synthetic   int               // rows made up for the last student
	teachers    int               // the most fits that label them
	folds       int               // of the foldCount that are run
	epochScale  float64           // the multiple of the presets' schedules
	generations int               // that the work allows
	slots       int               // the most tasks that the memory holds at once
	shape
}

// A shape is what the cost of a table's rows depends on.
type shape struct {
	columns, outputs int
	numbers          int     // with more than two values
	levels           []int   // of each category
	statistics       int     // columns that target statistics add
	minority         float64 // the share of rows outside the commonest class; 1 without classes
}

func shapeOf(p *problem.Problem) shape {
	const sampled = 500
	sample := p.Sample(dataset.Sample(p.Train, sampled))
	s := shape{columns: len(sample.Table.Columns), outputs: sample.Width, statistics: teacher.TargetStatistics{}.Columns(sample)}
	if s.minority = 1; sample.Output == nn.Softmax {
		const counted = 20_000
		s.minority -= float64(slices.Max(p.Sample(dataset.Sample(p.Train, counted)).Mean()))
	}
	for _, column := range sample.Table.Columns {
		if column.Type == dataset.Category {
			s.levels = append(s.levels, len(column.Categories))
		} else if len(dataset.Knots(column.Values, sample.Rows, 3)) > 2 {
			s.numbers++
		}
	}
	return s
}

// inputs returns about how many inputs and learned levels a network has, if it reads every column.
func (s shape) inputs(l dataset.Learning, statistics bool) (inputs, levels int) {
	inputs, levels = s.columns-len(s.levels)+s.numbers*l.Curves, s.numbers*l.Curves*l.Knots
	for _, n := range s.levels {
		if n <= l.OneHot {
			inputs += n
		} else {
			inputs, levels = inputs+min(n-1, l.Width), levels+n*min(n-1, l.Width)
		}
	}
	if statistics {
		inputs += s.statistics
	}
	return max(inputs, 1), levels
}

// plan returns the plan for kernels of the given speed.
func (c *Config) plan(p *problem.Problem, speed float64) plan {
	rows := len(p.Train) + len(p.Validation)
	pl := plan{shape: shapeOf(p), shares: sharesOf(p), work: c.Seconds * speed}
	if c.Seconds == 0 {
		// Ten seconds at 7,000 rows, and twice that for sixteen times as many. Slower kernels take up to twice as long, and past that do less.
		pl.work = 10 * math.Pow(float64(rows)/7000, 0.25) * min(2*speed, 1)
	}

	// Bounds on the values that one fit holds, and on what the work can label and learn from.
	const searchValues, refitValues, syntheticValues = 8 << 20, 32 << 20, 6 << 20
	values := pl.columns + pl.statistics + len(stops)*pl.outputs
	pl.searchRows = min(rows, max(searchValues/values, fewestRows), 150_000)
	pl.refitRows = min(rows+len(p.Test), max(refitValues/(pl.columns+pl.outputs), fewestRows), max(int(pl.work*1e5), pl.searchRows))
	pl.synthetic = int(min(max(12000*pl.work-float64(rows), 0), 200*float64(rows), syntheticValues*math.Sqrt(max(pl.work/10, 1))/float64(pl.columns+pl.outputs)))
	const labelValues = 24 << 20 // that the teachers' fits hold together
	pl.teachers = min(max(labelValues/((pl.refitRows+pl.synthetic)*pl.outputs), fewestTeachers), mostTeachers)
	pl.divideBreeding(c, foldCount)
	if pl.slots = math.MaxInt; c.Memory > 0 {
		pl.shrink(c)
		pl.slots = max(int((c.Memory-pl.memory(c, 0))/(pl.memory(c, 1)-pl.memory(c, 0))), 1)
	}
	// On this many times the rows that it was judged on, one member would take all of a
	// later teacher's share, so the answer is fine-tuned on the rows' own targets instead.
	const mostGrowth = 8
	if pl.refitRows > mostGrowth*pl.searchRows {
		pl.shares[relabelling], pl.shares[labellingLatest] = 0, 0
	}
	return pl
}

// shrink takes fewer folds or fewer rows, whichever holds more, until one task fits in the memory.
// No step depends on the limit, so a limit of just what the result needs gives the same result.
func (pl *plan) shrink(c *Config) {
	for pl.memory(c, 1) > c.Memory {
		rows := max(pl.refitRows, pl.synthetic)
		switch {
		case pl.folds > 1 && pl.breedingValues(c) > pl.transferValues():
			pl.divideBreeding(c, pl.folds-1)
		case rows > fewestRows:
			most := rows * 3 / 4
			pl.searchRows, pl.refitRows, pl.synthetic = min(pl.searchRows, most), min(pl.refitRows, most), min(pl.synthetic, most)
			pl.divideBreeding(c, pl.folds)
		default:
			return
		}
	}
}

// divideBreeding shares the work of breeding among rows, folds, schedules and generations.
func (pl *plan) divideBreeding(c *Config, mostFolds int) {
	const fewestRare = 150 // rows of a rare class, with fewer of which early stopping and the blend go by chance
	validationRows := max(850*math.Sqrt(pl.work), min(fewestRare/pl.minority, float64(pl.searchRows)))
	pl.folds = min(1+int(validationRows)*foldCount/pl.searchRows, mostFolds)
	for {
		pl.epochScale = 1
		affordable := pl.shares[breeding] * pl.work / (float64(pl.folds) * stoppedShare * pl.firstGeneration(c))
		switch {
		case affordable >= leastEpochScale || pl.searchRows <= fewestRows && pl.folds == 1:
			// A later generation, with its elite and no new trees, costs about half the first.
			const later, mostEpochScale = 0.5, 8
			pl.epochScale = min(affordable, math.Pow(affordable, 0.4), mostEpochScale)
			pl.generations = int(math.Round((affordable/pl.epochScale - 1) / later))
			return
		case pl.folds > 1:
			pl.folds--
		default:
			pl.searchRows = max(pl.searchRows*3/4, fewestRows)
		}
	}
}

// foldRows returns about how many rows a fit learns from while breeding.
func (pl *plan) foldRows() int { return max(pl.searchRows*(foldCount-1)/foldCount, 1) }

// firstGeneration returns the work of taking the presets through one fold.
func (pl *plan) firstGeneration(c *Config) (work float64) {
	for i := range presets {
		work += pl.memberCost(c.presetGenome(pl, i), pl.foldRows())
	}
	for i := range treePresets {
		work += pl.treeCost(c.treeSettings(pl, i), pl.foldRows(), pl.searchRows-pl.foldRows())
	}
	return work
}

// memory returns about the most bytes that the run holds while so many tasks are under way.
func (pl *plan) memory(c *Config, tasks int) int64 {
	const (
		fixed        = 4 << 20
		perParameter = 12 // floats: the trainer's vectors, the copies at each stop, and pruning
		usualNodes   = 128
	)
	inputs, levels := pl.inputs(studentShapes[0].learning, true)
	parameters := func(nodes int) int {
		nodes = c.Space.Nodes.Clamp(nodes)
		return (min(inputs, 2*mostInputs)+nodes*max(c.Space.Layers.Min()-1, 1)+pl.outputs)*nodes*c.Space.Experts.Max() + levels
	}
	candidates, labelled := c.Population+len(treePresets), pl.refitRows+pl.synthetic

	// Throughout: the rows' targets, and each candidate's network with a copy in a checkpoint.
	shared := (2*pl.refitRows+pl.folds*pl.searchRows)*(pl.outputs+2) + 2*candidates*parameters(usualNodes)
	shared += max(pl.breedingValues(c), pl.transferValues())

	// The largest task is a teacher's, which may copy the rows that it learns from and those that it labels.
	row := 2*pl.columns + pl.statistics + pl.outputs + 2
	if pl.statistics > 0 {
		row += pl.columns + pl.statistics // a table that has them
	}
	task := (pl.refitRows+labelled)*row + 2*pl.refitRows*pl.outputs + perParameter*parameters(2*usualNodes)
	return fixed + 4*int64(shared+tasks*task)
}

// breedingValues returns how many predictions a generation holds: each candidate's at every stop, and in the pool.
func (pl *plan) breedingValues(c *Config) int {
	return (c.Population + len(treePresets)) * (len(stops) + 2) * pl.searchRows * pl.folds / foldCount * pl.outputs
}

// transferValues returns how many values the largest transfer set and its labels take.
func (pl *plan) transferValues() int {
	const copies = 4 // the teachers' mean, and a checkpoint of it while that is encoded
	return (pl.refitRows + pl.synthetic) * (pl.columns + 2 + (pl.teachers+copies)*pl.outputs)
}

// DefaultGenerations returns how many generations after the first c's work allows on p.
func (c Config) DefaultGenerations(p *problem.Problem) int {
	generations := c.plan(p, 1).generations
	if c.Seconds > 0 {
		return 3*generations + 2 // the clock decides, and there may be several cores
	}
	return generations
}

// Bytes returns about how much memory a run takes on so many slots, besides p's own.
func (c Config) Bytes(p *problem.Problem, slots int) int64 {
	pl := c.plan(p, 1)
	return pl.memory(&c, min(slots, pl.slots))
}
