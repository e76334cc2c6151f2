package fit_test

import (
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// BenchmarkStep times whole steps of a job, statistics included.
func BenchmarkStep(b *testing.B) {
	const adam = `"activation":"relu","output":"softmax"},"training":{"optimizer":"adam","learning_rate":0.001,"epochs":1000000000,"shuffle":false,`
	for _, c := range []struct {
		name            string
		inputs, outputs int
		sections        string
	}{
		{"online", 21, 3, `"network":{"hidden":[16]},"training":{"learning_rate":0.1,"epochs":1000000000,"shuffle":false}`},
		{"small", 16, 4, `"network":{"hidden":[32,32],` + adam + `"batch_size":32}`},
		{"medium", 64, 10, `"network":{"hidden":[128,64],` + adam + `"batch_size":64}`},
		{"competitive", 16, 4, `"modular":{"experts":4,"trainer":"competitive"},"network":{"hidden":[32],` + adam + `"batch_size":32}`},
		{"wta", 16, 4, `"modular":{"experts":4,"trainer":"wta"},"network":{"hidden":[32],` + adam + `"batch_size":32}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			const rows = 4096
			rng := random.New(1)
			data := dataset.Patterns{Inputs: c.inputs, Outputs: c.outputs, Y: make([]float32, rows*c.outputs)}
			for row := range rows {
				data.Y[row*c.outputs+rng.IntN(c.outputs)] = 1
				for range c.inputs {
					data.X = append(data.X, 2*rng.Float32()-1)
				}
			}
			run := start(problem.FromPatterns(data), config(c.sections))
			var trained int64
			for b.Loop() {
				trained = must(run.Step(b.Context())).RowsTrained
			}
			b.ReportMetric(float64(trained)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
