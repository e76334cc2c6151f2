package train_test

import (
	"reflect"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

func TestReplicasLearnEachOthersRowsOnAnyNumberOfCores(t *testing.T) {
	rng := random.New(2)
	n := nn.Plain(stack(rng, []int{4, 16, 4}, nn.Tanh, nn.Softmax)...)
	data, s := classes(rng, 512, n), adam(32)
	s.LearningRate, s.Steps, s.Schedule = 0.02, 1000, train.Cosine
	halves := []dataset.Patterns{data, data} // neither has a row of the other's two classes
	for row := range int32(data.Len()) {
		half := &halves[int(data.Target(int(row))[0]+data.Target(int(row))[1])]
		half.Rows = append(half.Rows, row)
	}
	var networks []*nn.Network
	for slots := 1; slots <= 2; slots++ {
		trainers := []*train.Trainer{start(t, kernel.Best(), n, halves[0], s), start(t, kernel.Best(), n, halves[1], s)}
		if err := train.RunReplicas(t.Context(), compute.New(kernel.Best(), slots), trainers); err != nil {
			t.Fatal(err)
		}
		networks = append(networks, trainers[0].Network(), trainers[1].Network())
	}
	for _, other := range networks[1:] {
		if !reflect.DeepEqual(other, networks[0]) {
			t.Fatal("the replicas differ")
		}
	}
	s.LearningRate = 0
	scorer := start(t, kernel.Best(), networks[0], data, s)
	if run(t, scorer, 1); scorer.Loss() > 1 {
		t.Errorf("a loss of %g on all rows", scorer.Loss())
	}
}
