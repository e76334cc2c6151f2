package main

import (
	"cmp"
	"errors"
	"maps"
)

const (
	trainingRows = 4096 // also the rows in one call of the engine's benchmarks
	scoringRows  = 16384
	members      = 256
)

// A workload is one core's work that peers are measured on too. Its unit is
// rows; for population, a row through a member; for landscape, a point on 256 rows.
type workload struct {
	name      string
	benchmark string // the benchmark in engine/train that does the same work, if any
	// job returns a job of size n, and its units of work. If it is nil, the benchmark is the measure.
	job         func(n int) (spec object, units float64)
	short, long int
}

func workloads() []workload {
	return []workload{
		{"online-tiny", "Train", online(2, 4, 1), 1200, 7200},
		{"online-small", "Train", online(21, 16, 3), 400, 2800},
		{"small", "Train", adam(32, 16, 32, 32, 4), 400, 2800},
		medium(),
		large(),
		{"modular", "Train", modular, 200, 1600},
		{"population", "Score", population, 10, 110},
		{name: "infer-small-1", benchmark: "Predict"},
		{name: "infer-small-1024", benchmark: "Predict"},
		{name: "infer-medium-1", benchmark: "Predict"},
		{name: "infer-medium-1024", benchmark: "Predict"},
		{"landscape", "", landscape, 301, 1501},
	}
}

func medium() workload { return workload{"medium", "Train", adam(64, 64, 128, 64, 10), 50, 400} }
func large() workload  { return workload{"large", "Train", adam(128, 784, 256, 128, 10), 2, 50} }

// A throughput is in units of work. What is not known is 0.
type throughput struct {
	perSecond, perCPUSecond float64
	engine                  float64 // per second, in the benchmark's fastest call
	gflops                  float64 // in one unit
}

func (w workload) measure(r *rig) (t throughput, err error) {
	if w.benchmark != "" {
		m, err := r.benchmark("train", w.benchmark, w.name, r.kernel)
		if t.engine = m["rows/s"]; t.engine == 0 {
			return t, cmp.Or(err, errors.New("the engine has no benchmark for it"))
		}
		if t.gflops = m["GFLOP/s"] / t.engine; w.job == nil {
			t.perSecond = trainingRows / m["ns/op"] * 1e9
			return t, nil
		}
	}
	t.perSecond, t.perCPUSecond, err = w.slope(r.one)
	return t, err
}

// slope returns the units of work in a second of the difference between a short
// and a long job, which leaves out what a job costs whatever its length.
func (w workload) slope(s *server) (perSecond, perCPUSecond float64, err error) {
	var costs [2]cost
	var units [2]float64
	for i, n := range []int{w.short, w.long} {
		var spec object
		spec, units[i] = w.job(n)
		if costs[i], err = s.timeJob(2, spec, "target_error", "patience"); err != nil {
			return 0, 0, err
		}
	}
	more := units[1] - units[0]
	return more / (costs[1].clock - costs[0].clock), more / (costs[1].cpu - costs[0].cpu), nil
}

// backprop returns the jobs that train a network of the given widths for so many epochs.
func backprop(widths []int, hidden, output string, label labeller, training object) func(int) (object, float64) {
	return func(epochs int) (object, float64) {
		last, section := len(widths)-1, object{"epochs": epochs, "shuffle": false}
		maps.Copy(section, training)
		return object{
			"kind": "backprop", "seed": 1, "data": patterns(trainingRows, widths[0], widths[last], label),
			"network": object{"hidden": widths[1:last], "activation": hidden, "output": output}, "training": section,
		}, float64(epochs * trainingRows)
	}
}

func online(widths ...int) func(int) (object, float64) {
	return backprop(widths, "sigmoid", "sigmoid", signs, object{"optimizer": "sgd", "learning_rate": 0.1, "batch_size": 1, "loss": "squared"})
}

func adam(batch int, widths ...int) func(int) (object, float64) {
	return backprop(widths, "relu", "softmax", classes, object{"optimizer": "adam", "learning_rate": 0.001, "batch_size": batch, "loss": "cross_entropy"})
}

func modular(epochs int) (object, float64) {
	spec, rows := adam(32, 16, 32, 4)(epochs)
	spec["kind"], spec["modular"] = "modular", object{"experts": 4, "trainer": "competitive", "gate_rate": 0.001}
	return spec, rows
}

// scoring returns a job that only scores networks of 8-16-1.
func scoring(kind string) object {
	return object{
		"kind": kind, "seed": 1, "data": patterns(scoringRows, 8, 1, sines),
		"network": object{"hidden": []int{16}, "activation": "tanh", "output": "linear"},
	}
}

// population mutates every member but the elite, so that each is scored afresh.
func population(generations int) (object, float64) {
	const elite = 1
	spec := scoring("evolve")
	spec["training"] = object{"epochs": 0}
	spec["evolution"] = object{"population": members, "generations": generations, "mutation_rate": 1, "elite": elite}
	return spec, float64(generations) * (members - elite) * scoringRows
}

// landscape moves the weights from the first input to the first node, and from the second to the second.
func landscape(steps int) (object, float64) {
	axis := func(weight string) object {
		return object{"weights": []string{weight}, "range": []int{-2, 2}, "steps": steps}
	}
	spec := scoring("landscape")
	spec["landscape"] = object{"x": axis("w1"), "y": axis("w10")}
	return spec, float64(steps*steps) * scoringRows / 256
}
