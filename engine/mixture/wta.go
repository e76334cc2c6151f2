package mixture

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/train"
)

// unseen is the past error of a pattern that has not been presented.
const unseen = -1

// wta lets the experts compete, winner take all. Each expert learns a pattern in
// proportion to its gate. The gate descends k·½|t − g|², where
//
//	t picks the expert of least error, and k = 1,  if J < γP
//	t is 1/n for all, and k = neutral,             otherwise
//
// J is the network's error on the pattern, and P ← αJ + (1−α)P its past error.
// See Jacobs, Jordan and Barto, Cognitive Science 15 (1991), 219–250.
type wta struct {
	scratch
	alpha, gamma, neutral float32
	past                  []float32 // P, by pattern
}

func newWTA(o *Options, classes bool, rows int) *wta {
	return &wta{
		scratch: scratch{classes: classes},
		alpha:   float32(*o.Alpha), gamma: float32(*o.Gamma), neutral: float32(*o.NeutralFactor),
		past: slices.Repeat([]float32{unseen}, rows),
	}
}

func (o *wta) Gradients(k *kernel.Set, b *train.Batch) float64 {
	o.load(k, b)
	o.measureFits()
	for j, loss := range o.losses() {
		o.pullGate(j, o.improved(b.Rows[j], loss))
	}
	k.SoftmaxGradient(b.GateGradients, o.credits, b.Gates, o.n)
	for i := range b.Outputs {
		o.weigh(i, &b.Gates, &b.OutputGradients[i])
	}
	return o.sumTotal()
}

// losses returns each pattern's J in total, and leaves fits so that the least wins.
func (o *wta) losses() []float32 {
	total := o.row(&o.total, 0)
	if !o.classes {
		o.mixMisses()
		o.k.Activate(kernel.Linear, 0.5, total, nil)
		return total[:o.n]
	}
	o.dot(total, &o.Gates, &o.fits)
	o.k.Activate(kernel.Linear, -1, o.fits.Data, nil)
	for j, likelihood := range total[:o.n] {
		total[j] = max(0, -float32(math.Log(float64(likelihood+leastLikelihood))))
	}
	return total[:o.n]
}

// improved reports whether loss is an improvement on a pattern's past, and adds it to that past.
func (o *wta) improved(pattern int32, loss float32) bool {
	past := o.past[pattern]
	if past == unseen {
		o.past[pattern] = loss
		return false
	}
	o.past[pattern] = o.alpha*loss + (1-o.alpha)*past
	return loss < o.gamma*past
}

// pullGate sets column j of credits to k(g − t).
func (o *wta) pullGate(j int, improved bool) {
	fits, gates, pulls, stride := o.fits.Data, o.Gates.Data, o.credits.Data, o.fits.Stride
	if !improved {
		even := 1 / float32(o.fits.Rows)
		for i := j; i < len(pulls); i += stride {
			pulls[i] = o.neutral * (gates[i] - even)
		}
		return
	}
	winner := j
	for i := j; i < len(pulls); i += stride {
		pulls[i] = gates[i]
		if fits[i] < fits[winner] {
			winner = i
		}
	}
	pulls[winner]--
}

func (o *wta) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, o.past)
}

func (o *wta) UnmarshalBinary(data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, o.past)
	return err
}
