package train

import (
	"context"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/kernel"
)

// A pacer calls [compute.Yield] at the start, and then about every millisecond.
type pacer struct {
	cost   int // multiplications in one row's forward pass
	credit int
}

// before is called ahead of a pass over so many rows.
func (p *pacer) before(ctx context.Context, rows int) error {
	const turn, overhead = 1 << 24, 1 << 13
	if p.credit -= kernel.Pad(rows)*p.cost + overhead; p.credit > 0 {
		return nil
	}
	p.credit = turn
	return compute.Yield(ctx)
}
