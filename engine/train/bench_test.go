//go:build linux || darwin

package train_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

const benchRows = 4096

// flops counts the arithmetic of the products for one row: the first layer
// needs no input gradient.
func flops(widths []int, training bool) (sum float64) {
	for i := range widths[1:] {
		passes := 1
		if training {
			passes = min(2+i, 3)
		}
		sum += float64(2 * passes * widths[i] * widths[i+1])
	}
	return sum
}

// measure reports the speed of work, which handles so many rows. Other programs
// slow some calls, and a virtual machine's clock shortens a few, so the call
// that counts is the one that a fifth of them beat.
func measure(b *testing.B, rows int, flopsPerRow float64, work func()) {
	b.ReportAllocs()
	times := make([]float64, 0, 1<<16)
	for b.Loop() {
		times = append(times, seconds(work))
	}
	slices.Sort(times)
	best := times[len(times)/5]
	b.ReportMetric(float64(rows)/best, "rows/s")
	b.ReportMetric(float64(rows)/best*flopsPerRow/1e9, "GFLOP/s")
}

// seconds returns the processor time that work takes.
func seconds(work func()) float64 {
	now := func() time.Duration {
		var t unix.Timespec
		if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t); err != nil {
			panic(err)
		}
		return time.Duration(t.Nano())
	}
	start := now()
	work()
	return (now() - start).Seconds()
}

func onEveryKernel(b *testing.B, name string, run func(b *testing.B, k *kernel.Set)) {
	for _, k := range kernel.Available() {
		b.Run(name+"/"+k.Name, func(b *testing.B) { run(b, k) })
	}
}

func BenchmarkTrain(b *testing.B) {
	online := train.Settings{BatchSize: 1, LearningRate: 0.1}
	for _, w := range []struct {
		name           string
		widths         []int
		hidden, output nn.Activation
		settings       train.Settings
	}{
		{"online-tiny", []int{2, 4, 1}, nn.Sigmoid, nn.Sigmoid, online},
		{"online-small", []int{21, 16, 3}, nn.Sigmoid, nn.Sigmoid, online},
		{"online-momentum", []int{21, 16, 3}, nn.Sigmoid, nn.Sigmoid, train.Settings{BatchSize: 1, LearningRate: 0.1, Momentum: 0.9}},
		{"small", []int{16, 32, 32, 4}, nn.ReLU, nn.Softmax, adam(32)},
		{"medium", []int{64, 128, 64, 10}, nn.ReLU, nn.Softmax, adam(64)},
		{"large", []int{784, 256, 128, 10}, nn.ReLU, nn.Softmax, adam(128)},
		{"medium-bfloat16", []int{64, 128, 64, 10}, nn.ReLU, nn.Softmax, inBFloat16(adam(64))},
		{"large-bfloat16", []int{784, 256, 128, 10}, nn.ReLU, nn.Softmax, inBFloat16(adam(128))},
	} {
		onEveryKernel(b, w.name, func(b *testing.B, k *kernel.Set) {
			if w.settings.Precision == train.BFloat16 && !k.HasBFloat16() {
				b.Skip("needs AVX512_BF16")
			}
			rng := random.New(1)
			n := nn.Plain(stack(rng, w.widths, w.hidden, w.output)...)
			t := start(b, k, n, classes(rng, benchRows, n), w.settings)
			measure(b, benchRows, flops(w.widths, true), func() { run(b, t, 1) })
		})
	}
	onEveryKernel(b, "modular", func(b *testing.B, k *kernel.Set) {
		const experts = 4
		rng, widths, s := random.New(1), []int{16, 32, 4}, adam(32)
		s.GateRate, s.Objective = s.LearningRate, objective(mixture.Competitive, true, benchRows)
		n := modular(rng, experts, widths, nn.ReLU, nn.Softmax)
		t := start(b, k, n, classes(rng, benchRows, n), s)
		measure(b, benchRows, experts*flops(widths, true)+flops([]int{widths[0], experts}, true), func() { run(b, t, 1) })
	})
}

// BenchmarkRandomShapes reports the spread of speeds over networks like those that a search tries.
func BenchmarkRandomShapes(b *testing.B) {
	const shapes, rows = 31, 2000
	onEveryKernel(b, "train", func(b *testing.B, k *kernel.Set) {
		speeds := make([]float64, shapes)
		for b.Loop() {
			for i := range speeds {
				widths, n, s := randomShape(random.New(uint64(i)))
				t := start(b, k, n, classes(random.New(1), rows, n), s)
				for range 3 {
					speeds[i] = max(speeds[i], rows*flops(widths, true)/seconds(func() { run(b, t, 1) })/1e9)
				}
				t.Release()
			}
		}
		slices.Sort(speeds)
		b.ReportMetric(speeds[0], "least-GFLOP/s")
		b.ReportMetric(speeds[shapes/2], "median-GFLOP/s")
	})
}

func randomShape(rng *rand.Rand) ([]int, *nn.Network, train.Settings) {
	widths := make([]int, 2+rng.IntN(3))
	for i := range widths {
		widths[i] = 20 + rng.IntN(281)
	}
	widths = append(widths, 2+rng.IntN(25))
	n := nn.Plain(stack(rng, widths, pick(rng, nn.ReLU, nn.SiLU, nn.Tanh, nn.Sigmoid), nn.Softmax)...)
	if rng.IntN(2) == 0 {
		for l := range n.Layers() {
			mask(rng, l)
		}
	}
	s := adam(24 + rng.IntN(177))
	s.Shuffle, s.Schedule, s.Epochs, s.WeightDecay, s.Dropout = true, train.Cosine, 100, 0.01, pick(rng, 0, 0.2)
	return widths, n, s
}

// BenchmarkMembers trains members of a search as it does: with every regulariser, on shuffled rows.
func BenchmarkMembers(b *testing.B) {
	for _, w := range []struct {
		widths []int
		batch  int
	}{
		{[]int{12, 48, 1}, 16}, {[]int{40, 100, 60, 3}, 16}, {[]int{250, 70, 2}, 40},
		{[]int{16, 190, 130, 26}, 72}, {[]int{100, 40, 1}, 140},
	} {
		onEveryKernel(b, fmt.Sprint(w.widths, w.batch), func(b *testing.B, k *kernel.Set) {
			rng, s := random.New(1), adam(w.batch)
			s.Shuffle, s.Schedule, s.Epochs = true, train.Cosine, 1000
			s.WeightDecay, s.Dropout, s.InputNoise, s.InputL1 = 0.01, 0.1, 0.1, 1e-4
			n := nn.Plain(stack(rng, w.widths, nn.SiLU, nn.Sigmoid)...)
			mask(rng, &n.Experts[0][0])
			t := start(b, k, n, classes(rng, benchRows, n), s)
			measure(b, benchRows, flops(w.widths, true), func() { run(b, t, 1) })
		})
	}
}

// BenchmarkLongRun compares the last epochs of a run with the first. By then
// dead nodes and confident outputs would have bred slow denormal numbers.
func BenchmarkLongRun(b *testing.B) {
	rng, s := random.New(1), adam(32)
	s.LearningRate, s.WeightDecay = 0.01, 0.1
	n := nn.Plain(stack(rng, []int{16, 32, 32, 4}, nn.ReLU, nn.Softmax)...)
	data, times := classes(rng, 256, n), make([]float64, 2000)
	for b.Loop() {
		t := start(b, kernel.Best(), n, data, s)
		for i := range times {
			times[i] = seconds(func() { run(b, t, 20) })
		}
	}
	b.ReportMetric(slices.Min(times[len(times)-20:])/slices.Min(times[:20]), "last/first")
}

// BenchmarkNew measures what each member of a search pays before and after its training.
func BenchmarkNew(b *testing.B) {
	rng := random.New(1)
	n := nn.Plain(stack(rng, []int{64, 128, 64, 10}, nn.SiLU, nn.Softmax)...)
	data := classes(rng, benchRows, n)
	b.ReportAllocs()
	for b.Loop() {
		t := start(b, kernel.Best(), n, data, adam(64))
		t.Network()
		t.Release()
	}
}

func BenchmarkScore(b *testing.B) {
	const rows = 16384
	widths := []int{8, 16, 1}
	onEveryKernel(b, "population", func(b *testing.B, k *kernel.Set) {
		rng := random.New(1)
		population := make([]*nn.Network, 16)
		for i := range population {
			population[i] = nn.Plain(stack(rng, widths, nn.Tanh, nn.Linear)...)
		}
		scorer := train.NewScorer(k, classes(rng, rows, population[0]))
		measure(b, len(population)*rows, flops(widths, false), func() {
			for _, n := range population {
				if _, err := scorer.SquaredError(b.Context(), n); err != nil {
					b.Fatal(err)
				}
			}
		})
	})
}

func BenchmarkPredict(b *testing.B) {
	small, medium := []int{16, 32, 32, 4}, []int{64, 128, 64, 10}
	for _, w := range []struct {
		name   string
		widths []int
		batch  int
	}{
		{"infer-small-1", small, 1},
		{"infer-small-1024", small, 1024},
		{"infer-medium-1", medium, 1},
		{"infer-medium-1024", medium, 1024},
	} {
		onEveryKernel(b, w.name, func(b *testing.B, k *kernel.Set) {
			rng := random.New(1)
			n := nn.Plain(stack(rng, w.widths, nn.ReLU, nn.Softmax)...)
			inputs, outputs := classes(rng, benchRows, n).X, make([]float32, w.batch*n.Outputs())
			p, size := nn.NewPredictor(k, n), w.batch*n.Inputs()
			measure(b, benchRows, flops(w.widths, false), func() {
				for i := 0; i < len(inputs); i += size {
					p.Predict(inputs[i:i+size], outputs, nil)
				}
			})
		})
	}
}
