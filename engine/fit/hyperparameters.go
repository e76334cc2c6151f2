package fit

import (
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
)

// The defaults for tables. In a modular network they are each expert's.
const (
	tableEncoding       = dataset.Robust
	tableActivation     = nn.SiLU
	tableDepth          = 2
	tableWidth          = 64
	tableBeta2          = 0.95
	tableAdamRate       = 0.02
	tableAdamDecay      = 0.05
	tableInputL1        = 2e-4
	tableSGDRate        = 0.1 // at most; wide inputs and small batches lower it
	tableSGDDecay       = 0.001
	tableGateShare      = 0.1 // of the experts' rate; a faster gate leaves more of them idle
	tableDropout        = 0.05
	tableEmbeddingRate  = 0.5 // times the learning rate
	tableEmbeddingDecay = 10  // times the weight decay, since a rare category's row has little else to hold it
	dropoutWidth        = 32  // narrower layers lose too much to dropout
)

// tableBatch and tableEpochs give small tables enough steps, and big ones a bounded wait.
func tableBatch(rows int) int { return min(max(int(math.Sqrt(float64(rows)))/16*16, 16), 256) }

func tableEpochs(rows int) int { return min(max(int(2500/math.Sqrt(float64(rows))), 10), 100) }

// regularization scales weight decay, dropout and L1, of which a large table needs less.
func regularization(rows int) float64 { return min(20_000/float64(rows), 1) }

// The defaults for patterns.
const (
	textbookRate      = 0.5
	textbookEpochs    = 10_000
	modularEpochs     = 500
	modularUpdates    = 30_000 // few patterns and large batches get more epochs, to reach so many steps
	modularMostEpochs = 2000   // once errors stop falling, wta lets the gate drift back to equal shares
	patternAdamRate   = 0.01
	patternBeta2      = 0.999
)

// Shared by tables and patterns.
const (
	presentations = 5_000_000 // of rows in a run, past which the default epochs fall
	momentum      = 0.9       // for all but the textbook's plain descent
)
