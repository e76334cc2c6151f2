package memory

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheCollectorsTargetFollowsTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	await := func(what string, holds func(percent uint64) bool) {
		t.Helper()
		gogc := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 1000 {
			runtime.GC()
			if metrics.Read(gogc); holds(gogc[0].Value.Uint64()) {
				return
			}
			time.Sleep(time.Millisecond)
		}
		t.Fatalf("%s: GOGC stays at %d", what, gogc[0].Value.Uint64())
	}
	PaceCollector()
	table := make([]float32, 100<<20)
	await("with a large table", func(percent uint64) bool { return percent == leastPercent })
	runtime.KeepAlive(table)
	await("without it", func(percent uint64) bool { return percent > 100 })
}
