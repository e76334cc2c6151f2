package main

import (
	"cmp"
	"fmt"

	"github.com/netbreed/netbreed/engine/kernel"
)

const noBFloat16 = "needs AVX512_BF16"

// inBFloat16 returns w with its products in bfloat16.
func (w workload) inBFloat16() workload {
	job := w.job
	w.job = func(n int) (object, float64) {
		spec, units := job(n)
		spec["training"].(object)["precision"] = "bfloat16"
		return spec, units
	}
	return w
}

func trainingInBFloat16(w workload) func(*rig) (string, error) {
	return func(r *rig) (string, error) {
		if !kernel.Best().HasBFloat16() {
			return noBFloat16, nil
		}
		plain, _, err1 := w.slope(r.one)
		rounded, _, err2 := w.inBFloat16().slope(r.one)
		return faster(rounded, plain), cmp.Or(err1, err2)
	}
}

func searchInBFloat16(r *rig) (string, error) {
	if !kernel.Best().HasBFloat16() {
		return noBFloat16, nil
	}
	plain, err1 := onTable(50_000, 20, nil).cost(r.one, 1)
	rounded, err2 := onTable(50_000, 20, object{"training": object{"precision": "bfloat16"}}).cost(r.one, 1)
	return times(plain.clock, rounded.clock), cmp.Or(err1, err2)
}

// faster compares two speeds in rows a second.
func faster(speed, base float64) string {
	return fmt.Sprintf("%.2f× (%s against %s million rows/s)", speed/base, millions(speed), millions(base))
}
