package dataset_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/random"
)

func valuesAt[T any](values []T, rows []int32) []T {
	var picked []T
	for _, row := range rows {
		picked = append(picked, values[row])
	}
	return picked
}

func TestHoldKeepsEachStratumInProportion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		strata := rapid.SliceOfN(rapid.Int32Range(0, 3), 1, 300).Draw(t, "strata")
		share, rows := rapid.Float64Range(0.01, 0.5).Draw(t, "share"), modeltest.Rows(len(strata))
		kept, held := dataset.Splitter{Strata: strata}.Hold(random.New(1), rows, share)
		if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(kept, held))), rows) {
			t.Fatalf("%v and %v are not the rows", kept, held)
		}
		var all, aside [4]float64
		for _, s := range strata {
			all[s]++
		}
		for _, s := range valuesAt(strata, held) {
			aside[s]++
		}
		for s := range all {
			if all[s] > 0 && aside[s] == all[s] || math.Abs(aside[s]-share*all[s]) > 2.5 {
				t.Fatalf("stratum %d: %g of %g are held", s, aside[s], all[s])
			}
		}
	})
}

func TestFoldsValidateEachRowOnceAndKeepGroupsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := append(rapid.SliceOfN(rapid.SampledFrom([]float32{0, 1, 2, 3, 4, 5, 6, 7}), 0, 80).Draw(t, "groups"), 8, 9)
		rows := modeltest.Rows(len(groups))
		var validated []int32
		for _, fold := range (dataset.Splitter{Groups: groups}).Folds(random.New(1), rows, rapid.IntRange(2, 6).Draw(t, "k")) {
			validated = append(validated, fold.Validation...)
			for _, group := range valuesAt(groups, fold.Validation) {
				if slices.Contains(valuesAt(groups, fold.Train), group) {
					t.Fatalf("group %g is on both sides", group)
				}
			}
		}
		if slices.Sort(validated); !slices.Equal(validated, rows) {
			t.Fatalf("validated %v", validated)
		}
	})
}

func TestTimeSplitsNeverTrainOnTheFuture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times := []float32{-1, 50}
		for _, day := range rapid.SliceOfN(rapid.IntRange(0, 20), 0, 80).Draw(t, "days") {
			times = append(times, float32(day))
		}
		splitter, rows := dataset.Splitter{Times: times}, modeltest.Rows(len(times))
		kept, held := splitter.Hold(nil, rows, 0.2)
		for _, fold := range append(splitter.Folds(nil, rows, 3), dataset.Fold{Train: kept, Validation: held}) {
			if slices.Max(valuesAt(times, fold.Train)) >= slices.Min(valuesAt(times, fold.Validation)) {
				t.Fatalf("%+v overlap in time", fold)
			}
		}
	})
}
