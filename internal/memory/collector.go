package memory

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	leastGarbage = 48 << 20 // bytes between collections, or a small heap would be collected all the time
	leastPercent = 20       // of the live heap, likewise
	leastHeap    = 4 << 20  // that the runtime applies GOGC to

	// A cleanup would need no polling. But on busy cores it runs as late as the
	// next collection, by when a heap that has grown has used a small one's GOGC.
	pollInterval = 20 * time.Millisecond
)

// PaceCollector keeps GOGC in step with the heap, unless the environment sets it.
// By default a heap doubles between collections. But tables and weights hold no
// pointers, and cost the collector nothing to mark, so they need no such room.
func PaceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	go func() {
		// Only a collection changes the live bytes. The scannable ones grow with the garbage.
		for paced := ^uint64(0); ; time.Sleep(pollInterval) {
			metrics.Read(heap)
			if live, scannable := heap[0].Value.Uint64(), heap[1].Value.Uint64(); live != paced {
				debug.SetGCPercent(int(max(100*(scannable+leastGarbage)/max(live, leastHeap), leastPercent)))
				paced = live
			}
		}
	}()
}
