package breed_test

import (
	"fmt"
	"testing"

	"github.com/netbreed/netbreed/engine/breed"
)

// BenchmarkGeneration has so few rows that selecting, cloning and reporting are most of the work.
func BenchmarkGeneration(b *testing.B) {
	for _, members := range []int{1000, breed.MaxPopulation} {
		b.Run(fmt.Sprint(members), func(b *testing.B) {
			c := config(fmt.Sprintf(`"training":{"epochs":0},"evolution":{"population":%d,"generations":%d}`, members, breed.MaxGenerations))
			run := must(breed.New(machine(1), abs(), c))
			b.ReportAllocs()
			for b.Loop() {
				must(run.Step(b.Context()))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*members), "ns/member")
		})
	}
}
