// Package mixture trains modular networks, or mixtures of experts: a softmax
// gate mixes the experts' outputs yᵢ into y = Σ gᵢ yᵢ.
//
// It supplies what [train.Trainer] lacks for them: a starting gate, an
// objective that tells each expert and the gate what to learn from a batch, and
// afterwards each expert's share of the rows.
package mixture

import (
	"cmp"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
	"github.com/netbreed/netbreed/internal/check"
)

// A Trainer is a way to divide the credit for a row among the experts.
type Trainer string

// The trainers.
const (
	WTA         Trainer = "wta"         // the gate learns to pick the best expert, once the row's error falls
	Blend       Trainer = "blend"       // gradient descent on the error of the mixed output
	Competitive Trainer = "competitive" // maximum likelihood of a mixture
)

// A GateStart is how the gate's weights begin.
type GateStart string

// The ways to start a gate.
const (
	Seeded GateStart = "seeded" // each expert owns the region around one training row
	Zero   GateStart = "zero"   // all experts are equal everywhere
)

// MaxRestarts is the limit on [Options.Restarts].
const MaxRestarts = 100

// Options is the "modular" section of a spec.
type Options struct {
	// How many experts. Default 2 on patterns, 3 on tables.
	Experts *int `json:"experts" extensions:"x-nullable"`
	// How experts and gate learn. Default wta.
	Trainer *Trainer `json:"trainer" extensions:"x-nullable"`
	// For wta: how fast a row's past error follows its present one. Default 0.02.
	Alpha *float64 `json:"alpha" extensions:"x-nullable"`
	// For wta: a row has improved if its error is below gamma times its past error. Default 0.99.
	Gamma *float64 `json:"gamma" extensions:"x-nullable"`
	// For wta: how hard a row that has not improved pulls the gate towards equal shares. Default 0.1.
	NeutralFactor *float64 `json:"neutral_factor" extensions:"x-nullable"`
	// The gate's learning rate; 0 freezes it. The default suits the optimizer and the size of the inputs.
	GateRate *float64 `json:"gate_rate" extensions:"x-nullable"`
	// How the gate begins. Default seeded.
	GateStart *GateStart `json:"gate_start" extensions:"x-nullable"`
	// What the gate may read: column names on a table, indexes from 0 on patterns. Default: everything.
	GateInputs []GateInput `json:"gate_inputs" swaggertype:"array,string" extensions:"x-nullable"`
	// Further tries from new random starts; the best is kept. Default 0.
	Restarts *int `json:"restarts" extensions:"x-nullable"`
}

// Resolve checks o against p and fills in its defaults, apart from GateRate,
// which depends on how the experts are trained: see [Rates].
func (o *Options) Resolve(p *problem.Problem) error {
	if err := cmp.Or(
		check.Range("modular.experts", o.Experts, 1, nn.MaxExperts),
		check.OneOf("modular.trainer", o.Trainer, WTA, Blend, Competitive),
		check.Range("modular.alpha", o.Alpha, 0, 1),
		check.Range("modular.gamma", o.Gamma, 0, 10),
		check.Range("modular.neutral_factor", o.NeutralFactor, 0, 10),
		check.Range("modular.gate_rate", o.GateRate, 0, train.MaxRate),
		check.OneOf("modular.gate_start", o.GateStart, Seeded, Zero),
		check.Range("modular.restarts", o.Restarts, 0, MaxRestarts),
		o.resolveGateInputs(p),
	); err != nil {
		return err
	}
	if p.Tabular() {
		check.Default(&o.Experts, 3)
	}
	check.Default(&o.Experts, 2)
	check.Default(&o.Trainer, WTA)
	check.Default(&o.Alpha, 0.02)
	check.Default(&o.Gamma, 0.99)
	check.Default(&o.NeutralFactor, 0.1)
	check.Default(&o.GateStart, Seeded)
	check.Default(&o.Restarts, 0)
	return nil
}
