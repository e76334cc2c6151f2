package kernel

import "math"

// An Update is one step of an optimiser over a run of parameters. Both
// optimisers start from the same gradient and end with the same decay:
//
//	g = Scale·Gradient + Pull·sign(w)
//	w ← w − Live·(Rate·direction + Decay·w)
//
// The buffers are equally long, and whole vectors.
type Update struct {
	Weights, Gradient []float32
	Mean, Square      []float32 // the optimiser's state; SGD has no Square
	Live              []float32 // 1 where a weight may change and 0 where not; nil: all may

	Scale, Pull, Rate, Decay float32
	Momentum, Beta2          float32
}

// Values that decay for long enough become denormal, which some processors
// handle a hundred times slower. Adding and subtracting flush rounds them to
// zero well before that, and changes no value above 1e-10.
const (
	flush       = 1e-18
	leastSquare = 1e-16 // the floor of Adam's Square, which also serves as its ε²
)

type (
	sgd  Update
	adam Update
)

// SGD steps along the gradient, with momentum (Rumelhart, Hinton and Williams, 1986):
//
//	direction = Mean ← Momentum·Mean + g
func (s *Set) SGD(u *Update) {
	require(u.fits())
	(*sgd)(u).run(s)
}

// Adam steps as in Kingma and Ba (2015). The caller folds the correction for
// the averages' zero start into Rate.
//
//	Mean ← Momentum·Mean + (1−Momentum)·g
//	Square ← Beta2·Square + (1−Beta2)·g²
//	direction = Mean/√Square
func (s *Set) Adam(u *Update) {
	require(u.fits() && len(u.Square) >= len(u.Weights))
	(*adam)(u).run(s)
}

func (u *Update) fits() bool {
	n := len(u.Weights)
	return whole(u.Weights) && len(u.Gradient) >= n && len(u.Mean) >= n && (u.Live == nil || len(u.Live) >= n)
}

func (p *sgd) portable() {
	u := (*Update)(p)
	for i := range u.Weights {
		u.Mean[i] = flushed(u.Momentum*u.Mean[i] + u.gradient(i))
		u.move(i, u.Mean[i])
	}
}

func (p *adam) portable() {
	u := (*Update)(p)
	for i := range u.Weights {
		g := u.gradient(i)
		u.Mean[i] = flushed(g + u.Momentum*(u.Mean[i]-g))
		u.Square[i] = max(u.Beta2*u.Square[i]+(1-u.Beta2)*g*g, leastSquare)
		u.move(i, u.Mean[i]/float32(math.Sqrt(float64(u.Square[i]))))
	}
}

func (u *Update) gradient(i int) float32 {
	g := u.Scale * u.Gradient[i]
	if u.Pull != 0 {
		g += u.Pull * sign(u.Weights[i])
	}
	return g
}

func (u *Update) move(i int, direction float32) {
	if u.Live == nil || u.Live[i] != 0 {
		u.Weights[i] = flushed(u.Weights[i] - (u.Rate*direction + u.Decay*u.Weights[i]))
	}
}

func flushed(x float32) float32 { return float32(x+flush) - flush }
