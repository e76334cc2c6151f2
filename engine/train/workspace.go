package train

import (
	"sync"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// A workspace is the memory that training or scoring one network needs.
type workspace struct {
	kernels *kernel.Set
	pass    *nn.Pass
	arena   kernel.Arena
	team    nn.Team // nil unless [workspace.share] found that it pays
}

// workspaces saves a search over thousands of networks as many allocations. Buffers
// are zeroed on reuse, so nothing passes from one borrower to the next.
var workspaces sync.Pool

func borrow(k *kernel.Set) *workspace {
	if w, ok := workspaces.Get().(*workspace); ok && *w.kernels == *k {
		w.arena.Reset()
		return w
	}
	return &workspace{kernels: k, pass: nn.NewPass(k)}
}

func (w *workspace) giveBack() { workspaces.Put(w) }
