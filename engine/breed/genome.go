package breed

import (
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Genome is a network and the way to train it. Genomes share their networks,
// so an operator changes a [Genome.Clone].
type Genome struct {
	// Network is what children inherit.
	Network *nn.Network
	Recipe  job.Recipe

	// The rest is left by the genome's trial.
	Pruned *nn.Network // Network cut down to its share of the inputs, and to the caps; nil if nothing was cut
	Reads  string      // the encoding that the weights learnt under; empty before they have
	Seed   uint64      // of its training; 0 until it is entered for a trial
	Folds  []float64   // the summed squared error on each fold that it got through
}

// Clone returns a copy that is free to change, and has yet to be tried.
func (g Genome) Clone() Genome {
	return Genome{Network: g.Network.Clone(), Recipe: g.Recipe, Reads: g.Reads}
}

// Scored returns the network that the genome's error belongs to.
func (g Genome) Scored() *nn.Network {
	if g.Pruned != nil {
		return g.Pruned
	}
	return g.Network
}
