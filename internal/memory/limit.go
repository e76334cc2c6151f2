// Package memory finds how much memory the process may use, and shares it out.
package memory

import (
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// outsideHeap is what the collector does not count: the program's code, SQLite's
// caches, and what it overshoots by while it runs.
const outsideHeap = 112 << 20

// LimitHeap has the collector keep the process within the least of the
// machine's memory, the cgroup's limit and GOMEMLIMIT. It returns what that leaves for the heap.
var LimitHeap = sync.OnceValue(func() int64 {
	limit := debug.SetMemoryLimit(-1)
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if bytes, err := provider(); err == nil { // or else there is no such limit here
			limit = min(limit, int64(min(bytes, math.MaxInt64)))
		}
	}
	heap := limit - max(limit/10, min(outsideHeap, limit/2))
	debug.SetMemoryLimit(heap)
	return heap
})
