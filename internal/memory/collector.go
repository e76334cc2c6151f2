package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	leastGarbage = 48 << 20 // bytes between collections, or a small heap would be collected all the time
	leastPercent = 20       // of the live heap, likewise
	leastHeap    = 4 << 20  // that the runtime applies GOGC to
)

// PaceCollector keeps GOGC in step with the heap, unless the environment sets it.
// By default a heap doubles between collections. But tables and weights hold no
// pointers, and cost the collector nothing to mark, so they need no such room.
func PaceCollector() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
}

// pace sets the next collection's target, and has itself called again after it.
func pace(struct{}) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, scanned := heap[0].Value.Uint64(), heap[1].Value.Uint64()
	debug.SetGCPercent(int(max(100*(scanned+leastGarbage)/max(live, leastHeap), leastPercent)))
	runtime.AddCleanup(new(*byte), pace, struct{}{})
}
