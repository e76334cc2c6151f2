package service

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

func TestAWindowCarriesFromOnePartOfAnAnswerToTheNext(t *testing.T) {
	const rows = 400
	s := open(t, Config{Workers: 1})
	log, inputs := "device,x,y\n", RawRows{}
	for i := range rows {
		log += fmt.Sprintf("d%d,%d,%d.5\n", i%2, i*i%17, i*i%13)
		if i%2 == 0 {
			inputs = append(inputs, []float64{float64(i * i % 17)})
		}
	}
	_, err := s.CreateDataset(t.Context(), "log", strings.NewReader(log), dataset.ReadOptions{})
	noError(t, err)
	network := finish(t, s, submit(t, s, `{"kind":"backprop","seed":1,"training":{"epochs":2},
		"data":{"dataset":"log","target":"y","window":5,"series":"device"}}`)).Result.Network
	inParts := func(a *PredictResponse, partRows int) (values []float64) {
		a.whole, a.partRows = nil, partRows
		for part, err := range a.Parts(false) {
			noError(t, err)
			values = append(values, part.Values...)
		}
		return values
	}

	both, err := s.PredictFile(t.Context(), network, strings.NewReader(log), dataset.ReadOptions{}, model.Extras{})
	noError(t, err)
	defer both.Close()
	whole := inParts(both, rows)
	if !slices.Equal(inParts(both, 7), whole) || len(both.Warnings) > 0 {
		t.Errorf("the answer differs in parts, or warns: %q", both.Warnings)
	}
	first, err := s.Predict(t.Context(), network, PredictRequest{Inputs: inputs})
	noError(t, err)
	defer first.Close()
	for i, got := range inParts(first, 7) {
		if got != whole[2*i] {
			t.Fatalf("row %d of one device gives %g alone, and %g among the other's", i, got, whole[2*i])
		}
	}
}
