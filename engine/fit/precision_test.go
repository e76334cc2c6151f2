package fit_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
)

func TestAJobUsesBFloat16OrSaysThatItCannot(t *testing.T) {
	p := penguins("body_mass_g")
	for _, k := range append(kernel.Available(), kernel.EmulatedBFloat16()) {
		if k == nil {
			continue
		}
		outcome := func(precision string) *job.Outcome {
			c := config(`"training":{"epochs":10,"batch_size":32` + precision + `}`)
			return must(job.Complete(t.Context(), must(fit.New(compute.New(k, 1), p, c))))
		}
		plain, asked := outcome(``), outcome(`,"precision":"bfloat16"`)
		warned := strings.Contains(strings.Join(asked.Warnings, ""), "computed in float32")
		same := reflect.DeepEqual(asked.Model.Network, plain.Model.Network)
		if warned == k.HasBFloat16() || same != warned || len(plain.Warnings) > 0 {
			t.Errorf("%s: the networks are the same: %t; warnings %q and %q", k.Name, same, plain.Warnings, asked.Warnings)
		}
		if got, want := *asked.Summary.Test.R2, *plain.Summary.Test.R2; !(got > want-0.005) {
			t.Errorf("%s: R² is %g, and %g in float32", k.Name, got, want)
		}
	}
}

func TestAnUnknownPrecisionIsRefused(t *testing.T) {
	c := config(`"training":{"precision":"float16"}`)
	if err := c.Resolve(xor()); err == nil || !strings.Contains(err.Error(), "training.precision must be float32 or bfloat16") {
		t.Errorf("got %v", err)
	}
}
