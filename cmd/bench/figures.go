package main

import (
	"cmp"
	"fmt"
	"maps"
)

// A figure is one measure of how widely the speed holds.
type figure struct {
	name, what string
	measure    func(*rig) (string, error)
}

func figures() []figure {
	return []figure{
		{"random-shapes", "training random shapes: the median FLOP/s against medium's", randomShapes},
		{"long-run", "the time of an epoch after 40,000 against that of the first", longRun},
		{"avx2", "medium on AVX2, against AVX2's FMA peak", avx2},
		{"bfloat16-medium", "bfloat16 against float32, on one core: medium", trainingInBFloat16(medium())},
		{"bfloat16-large", "likewise, large", trainingInBFloat16(large())},
		{"bfloat16-search", "likewise, a default `evolve` on 50,000 rows", searchInBFloat16},
		{"cores-network", "two cores against one: training one network, that of large", oneNetwork},
		{"cores-table", "likewise, a default `evolve` on 5,000 rows", twoCores(onTable(5000, 20, nil), 3)},
		{"cores-large-table", "likewise, on 200,000 rows", twoCores(onTable(200_000, 20, nil), 3)},
		{"cores-population", "likewise, population", twoCores(sized(population, 200), 2)},
		{"cores-landscape", "likewise, landscape", twoCores(sized(landscape, 1501), 2)},
		{"cores-directions", "likewise, a landscape in two random directions", twoCores(directions, 2)},
		{"cores-cluster", "two cluster workers of one core against one: a default `evolve` on 50,000 rows", twoWorkers(onTable(50_000, 20, nil))},
		{"overhead", "all but arithmetic in a default `evolve` on 5,000 rows", overhead},
		{"xor", "an XOR job from POST to result, at the median", xor},
		{"one-row", "one-row predictions against `/healthz`, on one core", oneRow},
		{"upload", "uploading CSV, on two cores", upload},
		{"predict", "predicting from CSV to CSV, on two cores", predict},
		{"memory", "peak memory to upload and breed on 1,000,000 rows by 50, which are 200 MB as float32", memory},
		{"tenfold-rows", "the time for 50,000 rows against 5,000", tenfold(5000, func(n int) maker {
			return onTable(n, 20, object{"network": object{"hidden": []int{16}}, "training": object{"epochs": 5}, "evolution": object{"generations": 2}})
		})},
		{"tenfold-generations", "for 2,000 generations against 200, without gradients", tenfold(200, func(n int) maker { return weightsOnly(100, n) })},
		{"tenfold-members", "for 1,000 members against 100, likewise", tenfold(100, func(n int) maker { return weightsOnly(n, 150) })},
		{"tenfold-most-members", "for 10,000 members, the limit, against 1,000", tenfold(1000, func(n int) maker { return weightsOnly(n, 15) })},
	}
}

func randomShapes(r *rig) (string, error) {
	shapes, err1 := r.benchmark("train", "RandomShapes", "train", r.kernel)
	medium, err2 := r.benchmark("train", "Train", "medium", r.kernel)
	return share(shapes["median-GFLOP/s"], medium["GFLOP/s"], "GFLOP/s"), cmp.Or(err1, err2)
}

func longRun(r *rig) (string, error) {
	m, err := r.benchmark("train", "LongRun")
	return fmt.Sprintf("%.2f×", m["last/first"]), err
}

func avx2(r *rig) (string, error) {
	medium, err1 := r.benchmark("train", "Train", "medium", "avx2")
	peak, err2 := r.benchmark("kernel", "Peak", "avx2")
	return share(medium["GFLOP/s"], peak["GFLOP/s"], "GFLOP/s"), cmp.Or(err1, err2)
}

func share(part, whole float64, unit string) string {
	if whole == 0 {
		return blank
	}
	return fmt.Sprintf("%.0f%% (%.0f of %.0f %s)", 100*part/whole, part, whole, unit)
}

// A maker returns a spec, after uploading what it needs.
type maker func(*client) (object, error)

func sized(job func(int) (object, float64), n int) maker {
	return func(*client) (object, error) {
		spec, _ := job(n)
		return spec, nil
	}
}

// directions makes a landscape on which every point takes a whole pass.
func directions(*client) (object, error) {
	axis, spec := object{"direction": "random", "steps": 151}, scoring("landscape")
	spec["landscape"] = object{"x": axis, "y": axis}
	return spec, nil
}

// onTable makes an evolve job on [measurements], with some sections set.
func onTable(rows, columns int, sections object) maker {
	return func(c *client) (object, error) {
		dataset, err := c.upload("measurements", measurements(rows, columns))
		spec := object{"kind": "evolve", "seed": 1, "data": object{"dataset": dataset, "target": "class"}}
		maps.Copy(spec, sections)
		return spec, err
	}
}

// weightsOnly makes a job with so few rows that breeding and storing are most of it.
func weightsOnly(members, generations int) maker {
	return func(*client) (object, error) {
		return object{
			"kind": "evolve", "seed": 1, "data": patterns(64, 8, 1, sines), "training": object{"epochs": 0},
			"evolution": object{"population": members, "generations": generations},
		}, nil
	}
}

// run runs the job, and returns the path of its network.
func (m maker) run(c *client) (string, error) {
	spec, err := m(c)
	if err != nil {
		return "", err
	}
	j, err := c.run(spec)
	return "/v1/networks/" + j.Result.Network, err
}

// cost returns the job's least cost in some runs on s.
func (m maker) cost(s *server, runs int) (cost, error) {
	spec, err := m(&s.client)
	if err != nil {
		return cost{}, err
	}
	return s.timeJob(runs, spec, "target_error")
}

func times(slow, quick float64) string {
	return fmt.Sprintf("%.2f× (%.2f s against %.2f s)", slow/quick, slow, quick)
}

func tenfold(n int, job func(n int) maker) func(*rig) (string, error) {
	return func(r *rig) (string, error) {
		small, err1 := job(n).cost(r.one, 3)
		large, err2 := job(10*n).cost(r.one, 3)
		return fmt.Sprintf("%s; %.1f× in processor time", times(large.clock, small.clock), large.cpu/small.cpu), cmp.Or(err1, err2)
	}
}

func memory(r *rig) (string, error) {
	s, err := r.start(2)
	if err != nil {
		return "", err
	}
	took, err := onTable(1_000_000, 50, nil).cost(s, 1)
	if err != nil {
		return "", err
	}
	peak, err := s.peakMegabytes()
	return fmt.Sprintf("%.0f MB (breeding took %.1f s)", peak, took.clock), err
}
