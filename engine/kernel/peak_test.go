package kernel

import (
	"testing"
	"time"
)

func BenchmarkPeak(b *testing.B) {
	for _, k := range Available() {
		b.Run(k.Name, func(b *testing.B) {
			var best float64
			for b.Loop() {
				p, start := peak{rounds: 100_000}, time.Now()
				p.run(k)
				best = max(best, float64(p.rounds*p.operations)/time.Since(start).Seconds())
			}
			b.ReportMetric(best/1e9, "GFLOP/s")
		})
	}
}
