package train

import (
	"context"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/kernel"
)

// A yielder calls [compute.Yield] at the start, and then about every millisecond.
type yielder struct {
	cost   int // multiplications in one row's forward pass
	credit int
}

// before is called ahead of a pass over so many rows.
func (y *yielder) before(ctx context.Context, rows int) error {
	const turn, overhead = 1 << 24, 1 << 13
	if y.credit -= kernel.Pad(rows)*y.cost + overhead; y.credit > 0 {
		return nil
	}
	y.credit = turn
	return compute.Yield(ctx)
}
