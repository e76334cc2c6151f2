// Package distil trains students: networks that learn a teacher's outputs in
// place of the labels (Hinton, Vinyals and Dean, 2015). It prunes them under the
// same teacher, which gives a student of every size.
package distil

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/prune"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
	"github.com/netbreed/netbreed/internal/indices"
)

// A student's targets have no noise to overfit, so it is trained long and with little regularization.
// The levels of its curves and embeddings are the exception: a rare one sees too few rows to do without.
const (
	learningRate   = 0.016 // for 32 nodes in a layer; it falls with the root of the width
	weightDecay    = 0.02
	embeddingRate  = 0.7
	embeddingDecay = 0.5
	scaleRate      = 10
	inputL1        = 3e-5 // while it is over the caps, which makes first weights that pruning can spare
	fineTuning     = 0.6  // the share of the learning rate for a student that has been trained before
	mostEpochs     = 100  // past which more work gains nothing
	batchSteps     = 4000 // the fewest steps that doubling the batch size may leave a replica
)

// A pruningSchedule is how a series of students shrinks.
type pruningSchedule struct {
	factor  float64 // by which a round prunes
	decline float64 // of the work from round to round, as the network gets smaller
}

// Students are far apart, to cover the sizes cheaply. On the way to a cap only the last one counts, and small steps lose less.
var coarse, gradual = pruningSchedule{2.5, 0.7}, pruningSchedule{1.25, 0.95}

// A Distiller trains students on one sample. It is for one goroutine.
type Distiller struct {
	Machine *compute.Machine
	Rng     *rand.Rand
	Rows    *problem.Sample // whose targets are the teacher's outputs
	// Shuffled says that Rows are in a random order already. Reading them in it spares a small student a third of its time.
	Shuffled bool
	// Settings gives the loss and any modular objective, for one trainer over so many rows.
	Settings func(rows int) train.Settings
	Pruner   prune.Pruner
	Caps     genome.Caps
	Replicas int // that train a student together, by local SGD; 0 for 1

	Spent cost.Spent
}

// Train returns m trained for about so many nominal seconds. Unless it is fresh, it is fine-tuned.
func (d *Distiller) Train(ctx context.Context, m *model.Model, work float64, fresh bool) (*model.Model, error) {
	size, replicas := cost.Of(m), max(d.Replicas, 1)
	// Near a cap every weight counts, and preconditioning pays. With weights to spare it does not.
	ratio := float64(m.Parameters()) / float64(d.Caps.About())
	size.Shampoo = ratio > 0.5 && ratio <= 2
	batch := 64
	for batch < 256 && work/size.Step(2*batch) > batchSteps*float64(replicas) {
		batch *= 2
	}
	// Rows cost time to encode, so a student takes no more than it can learn from twice.
	columns := len(m.Inputs)
	rows := d.Rows.Subsample(max(int(work/(2*size.Step(batch)/float64(batch)+cost.Encoding(1, columns))), batch))
	encoding := cost.Encoding(rows.Len(), columns)
	batch = min(batch, rows.Len())
	steps := int(max(min((work-encoding)/size.Step(batch), mostEpochs*math.Ceil(float64(rows.Len())/float64(batch)))/float64(replicas), 1))
	data, err := rows.Patterns(m.Inputs)
	if err != nil {
		return nil, err
	}
	rate := learningRate * math.Sqrt(32/float64(max(size.Widest, 16)))
	if !fresh {
		rate *= fineTuning
	}

	trainers := make([]*train.Trainer, replicas)
	for i := range trainers {
		s := d.settings(rows.Len(), rate)
		s.BatchSize, s.Steps, s.Shampoo = batch, steps, size.Shampoo
		if !d.Caps.Allow(m) {
			s.InputL1 = inputL1
		}
		if s.Objective != nil && s.Loss == train.CrossEntropy {
			data.Y = drawClasses(d.Rng, rows.Targets, data.Outputs)
		}
		share := data
		if d.Shuffled && rows.Len() >= replicas {
			share.Rows = indices.UpTo(int32(rows.Len()))[i*rows.Len()/replicas : (i+1)*rows.Len()/replicas]
		}
		if trainers[i], err = train.New(d.Machine.Kernels, m.Network, share, s, d.Rng.Uint64()); err != nil {
			return nil, err
		}
		defer trainers[i].Release()
	}
	if err := train.RunReplicas(ctx, d.Machine, trainers); err != nil {
		return nil, err
	}
	trainer := trainers[0]
	d.Spent.Add(cost.Spent{Rows: int64(replicas) * trainer.RowsTrained(), Work: encoding + float64(replicas*steps)*size.Step(batch)})
	trained := &model.Model{Network: trainer.Network(), Inputs: trainer.Inputs(m.Inputs), Outputs: m.Outputs}
	if data.Lookups != nil {
		centreEmbeddings(trained, data.Lookups.Counts())
	}
	return trained, nil
}

func (d *Distiller) settings(rows int, rate float64) train.Settings {
	s := d.Settings(rows)
	if s.Loss != train.CrossEntropy { // the teacher's outputs are medians or means already, and free of noise
		s.Loss = train.Squared
	}
	return train.Settings{
		Loss: s.Loss, Precision: s.Precision, Objective: s.Objective, GateRate: rate * s.GateRate / s.LearningRate,
		Optimizer: train.Adam, Schedule: train.Cosine, Shuffle: !d.Shuffled, Momentum: 0.85, Beta2: 0.98,
		LearningRate: rate, WeightDecay: weightDecay, EmbeddingRate: embeddingRate, EmbeddingDecay: embeddingDecay, ScaleRate: scaleRate,
	}
}

// drawClasses returns a class drawn from each row of probabilities, since the
// objectives of modular networks take one class for a row.
func drawClasses(rng *rand.Rand, probabilities []float32, width int) []float32 {
	classes := make([]float32, len(probabilities))
	for start := 0; start < len(classes); start += width {
		class, left := start, rng.Float32()
		for left -= probabilities[class]; left > 0 && class < start+width-1; left -= probabilities[class] {
			class++
		}
		classes[class] = 1
	}
	return classes
}

// centreEmbeddings moves the mean of each embedding into the first layer's biases, so that
// an unknown or pruned category, which reads as zero, stands for the average. It skips
// an embedding if some rows have an unknown category, whose answers would change.
func centreEmbeddings(m *model.Model, counts [][]int) {
	feature := 0
	for i, in := range m.Inputs {
		for _, f := range in.Features {
			if feature++; f.Kind != dataset.Embedding || counts[i][len(f.Levels)] > 0 {
				continue
			}
			var sum, rows float64
			for level, value := range f.Levels {
				sum, rows = sum+float64(counts[i][level])*float64(value), rows+float64(counts[i][level])
			}
			mean := float32(sum / rows)
			for level := range f.Levels {
				f.Levels[level] -= mean
			}
			for _, l := range m.Network.FirstLayers() {
				for node := range l.Biases {
					l.Biases[node] += mean * l.Row(node)[feature-1]
				}
			}
		}
	}
}

// Prune trains m and then prunes it in so many rounds, and in as many more as the caps need,
// with fine-tuning after each (Han, Pool, Tran and Dally, 2015). It returns the students within the caps, largest first.
func (d *Distiller) Prune(ctx context.Context, m *model.Model, fresh bool, rounds int, work float64) (students []*model.Model, err error) {
	decline, planned := coarse.decline, rounds
	if !d.Caps.Allow(m) {
		decline, planned = gradual.decline, max(rounds, genome.Rounds(m.Parameters(), d.Caps.Target(m), gradual.factor))
	}
	work *= (1 - decline) / (1 - math.Pow(decline, float64(planned+1)))
	for round := 0; ; round++ {
		if m, err = d.Train(ctx, m, work, fresh && round == 0); err != nil {
			return students, err
		}
		size, target := m.Parameters(), d.Caps.Target(m)
		next := int(float64(size) / coarse.factor)
		if size > target {
			next = genome.Towards(size, target, gradual.factor)
		} else if students = append(students, m); round >= rounds {
			return students, nil
		}
		if m, err = d.Pruner.Model(m, d.Rows.Table, d.Rows.Rows, next); err != nil || m.Parameters() >= size {
			return students, err
		}
		if round < planned {
			work *= decline
		}
	}
}
