package main

import (
	"cmp"
	"runtime"
	"strconv"
)

func twoCores(job maker, runs int) func(*rig) (string, error) {
	return func(r *rig) (string, error) {
		one, err1 := job.cost(r.one, runs)
		two, err2 := job.cost(r.two, runs)
		return times(one.clock, two.clock), cmp.Or(err1, err2)
	}
}

func oneNetwork(r *rig) (string, error) {
	one, _, err1 := large().slope(r.one)
	two, _, err2 := large().slope(r.two)
	return faster(two, one), cmp.Or(err1, err2)
}

// twoWorkers times a job on a cluster of one copy, and again once a second has
// joined on another core. The database's own work shares those cores if it is on this machine.
func twoWorkers(job maker) func(*rig) (string, error) {
	return func(r *rig) (string, error) {
		if r.postgres == "" {
			return "needs --postgres", nil
		}
		var seconds [2]float64
		for i := range seconds {
			s, err := r.startOn(strconv.Itoa(runtime.NumCPU()-1-i), 1, r.postgres)
			if err != nil {
				return "", err
			}
			defer s.stop()
			c, err := job.cost(s, 3)
			if err != nil {
				return "", err
			}
			seconds[i] = c.clock
		}
		return times(seconds[0], seconds[1]), nil
	}
}
