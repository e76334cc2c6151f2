package kernel

import "math"

// A Link turns an output into sinh(mean + deviation × output), in sizes of a typical target.
type Link struct {
	mean, deviation float64
	centre, typical float64 // the targets' mean on the asinh scale, and its size
}

// NewLink returns the link for targets with that mean and deviation on the asinh scale.
func NewLink(mean, deviation float64) Link {
	// That of a log-normal target. Many zeros give a large deviation, for which it would be far too high.
	centre := mean + min(deviation*deviation/2, deviation)
	return Link{mean, deviation, centre, math.Cosh(centre)}
}

// mostExcess clips the gradient where a prediction is some twenty times too high, or one step could undo the training.
const mostExcess = 3

// At returns an output's Poisson loss, its gradient, and a curvature under which a Newton step does not overshoot far.
func (l Link) At(output, target float32) (loss, gradient, curvature float64) {
	t := l.mean + l.deviation*float64(target)
	most := max(t, l.centre) + mostExcess
	v := max(min(l.mean+l.deviation*float64(output), most), -most)
	sinhV, coshV := hyperbolic(v)
	sinhT, coshT := hyperbolic(t)
	scale := l.typical * l.deviation
	return (coshV - coshT - (v-t)*sinhT) / (scale * l.deviation), (sinhV - sinhT) / scale, (coshV + coshT) / (2 * l.typical)
}

func hyperbolic(x float64) (sinh, cosh float64) {
	e := math.Exp(x)
	return (e - 1/e) / 2, (e + 1/e) / 2
}

// A poissonLoss sums each loss times the link's deviation, which then has the gradient's scale.
type poissonLoss struct {
	comparison
	link                           Link
	mean, deviation, centre, scale float32
}

// PoissonLoss sets errors to the gradients of [Link.At], and returns the sum of its losses over n columns.
func (s *Set) PoissonLoss(errors, y, targets Matrix, n int, l Link) float32 {
	p := poissonLoss{
		link: l, mean: float32(l.mean), deviation: float32(l.deviation),
		centre: float32(l.centre), scale: float32(1 / (2 * l.typical * l.deviation)),
	}
	p.set(&errors, &y, &targets, n)
	p.run(s)
	return p.sum / p.deviation
}

func (p *poissonLoss) portable() {
	p.total(func(y, target float32) (float64, float32) {
		loss, gradient, _ := p.link.At(y, target)
		return loss * p.link.deviation, float32(gradient)
	})
}
