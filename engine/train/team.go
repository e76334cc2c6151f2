package train

import (
	"context"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// A second core pays from so many parameters, and so many multiplications in a batch's forward
// pass. In a smaller network, values take as long to cross between cores as to compute.
const leastSharedParameters, leastSharedWork = 20_000, 1 << 20

// share lets passes over so many columns use the slots that are idle on ctx's machine, if that pays.
// Flush says that the caller flushes denormals, so that its helpers must too.
func (w *workspace) share(ctx context.Context, columns int, flush bool) {
	w.team = nil
	if size := len(w.pass.Parameters); size >= leastSharedParameters && kernel.Pad(columns)*size >= leastSharedWork {
		if team := compute.TeamOf(ctx); team != nil && flush {
			w.team = flushingTeam{team, w.kernels}
		} else if team != nil {
			w.team = team
		}
	}
	w.pass.Share(w.team)
}

// A flushingTeam takes denormals as zero on every core.
type flushingTeam struct {
	team    *compute.Team
	kernels *kernel.Set
}

func (f flushingTeam) Split(n, unit, cost int, work func(from, to int)) {
	f.team.Split(n, unit, cost, func(from, to int) {
		defer f.kernels.FlushDenormals().Restore()
		work(from, to)
	})
}

// gather is [kernel.Set.Gather], with the rows shared among any team.
func (w *workspace) gather(dst kernel.Matrix, src []float32, rows []int32) {
	if w.team == nil {
		w.kernels.Gather(dst, src, rows)
		return
	}
	w.team.Split(len(rows), kernel.Lanes, nn.MoveCost*dst.Rows*len(rows), func(from, to int) {
		w.kernels.Gather(kernel.Matrix{Data: dst.Data[from:], Rows: dst.Rows, Stride: dst.Stride}, src, rows[from:to])
	})
}

// apply takes an optimiser's step, with the parameters shared among any team.
func (w *workspace) apply(step func(*kernel.Set, *kernel.Update), whole *kernel.Update) {
	if w.team == nil {
		step(w.kernels, whole)
		return
	}
	w.team.Split(len(whole.Weights), kernel.Lanes, nn.MoveCost*len(whole.Weights), func(from, to int) {
		part := *whole
		for _, vector := range []*[]float32{&part.Weights, &part.Gradient, &part.Mean, &part.Square, &part.Live} {
			if *vector != nil {
				*vector = (*vector)[from:to]
			}
		}
		step(w.kernels, &part)
	})
}
