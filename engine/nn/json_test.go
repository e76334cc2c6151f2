package nn_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

func TestImportErrorsNameTheField(t *testing.T) {
	const node = `{"activation":"tanh","weights":[[1]],"biases":[0]}`
	layer := func(fields string) string { return `{"layers":[{` + fields + `}]}` }
	for text, want := range map[string]string{
		`{}`:                        "either layers, or both experts and gate",
		`{"layers":[]}`:             "layers must list an output layer",
		`{"format":2,"cells":[]}`:   "newer version",
		`{"experts":[{}]}`:          "both experts and gate",
		layer(`"weight":[[1]]`):     `name "weight" within "/layers/0"`,
		layer(`"weights":[[null]]`): "/layers/0/weights",
		layer(`"biases":[1e39]`):    "/layers/0/biases",

		layer(`"weights":[[1]],"biases":[0]`):                                        "layers[0].activation must be sigmoid",
		layer(`"activation":"relu","weights":[[1,2],[3]],"biases":[0,0]`):            "layers[0].weights[1] must have an entry for each of the 2",
		layer(`"activation":"relu","weights":[[1],[2]],"biases":[0]`):                "weights are [node][input]",
		layer(`"activation":"relu","weights":[[]],"biases":[0]`):                     "layers[0].weights must hold",
		layer(`"activation":"relu","weights":[[1]],"biases":[0],"mask":[[false]]`):   "weights[0][0] must be 0",
		layer(`"activation":"relu","weights":[[1]],"biases":[0],"mask":[]`):          "mask must have an entry",
		layer(`"activation":"relu","weights":[[1]],"biases":[0],"active":[]`):        "active must have an entry",
		layer(`"activation":"relu","temperature":2,"weights":[[1]],"biases":[0]`):    "sigmoid nodes only",
		layer(`"activation":"sigmoid","temperature":0,"weights":[[1]],"biases":[0]`): "temperature must be from",
		layer(`"activations":["softmax","relu"],"weights":[[1],[1]],"biases":[0,0]`): "every node or for none",

		`{"layers":[` + node + `,{"activation":"tanh","weights":[[1,2]],"biases":[0]}]}`:      "layers[1].weights must have rows of 1",
		`{"layers":[` + strings.Repeat(node+",", nn.MaxHidden+1) + node + `]}`:                "at most 65 layers",
		`{"gate":{"weights":[[1],[1]],"biases":[0,0]},"experts":[{"layers":[` + node + `]}]}`: "gate.weights must have a row for each of the 1 experts",
	} {
		if err := json.Unmarshal([]byte(text), new(nn.Network)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.120s: error %v, want one with %q", text, err, want)
		}
	}
}

func TestWeightsOfAnyMagnitudeReadBackExactly(t *testing.T) {
	rng := random.New(1)
	l := nn.NewLayer(nil, 100, 100, nn.Function{Activation: nn.Linear}, 0)
	for i := range l.Weights {
		l.Weights[i] = math.Float32frombits(rng.Uint32N(0x7f800000) | rng.Uint32()<<31)
	}
	checkRoundTrips(t, nn.Plain(l))
}

func TestDamagedBinaryIsRefused(t *testing.T) {
	data, err := parse(t, twoExperts).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	for size := range data {
		if new(nn.Network).UnmarshalBinary(data[:size]) == nil {
			t.Errorf("read a network from the first %d of %d bytes", size, len(data))
		}
	}
}

func TestCustomFunctionsAreNotStored(t *testing.T) {
	square := nn.Function{Custom: &nn.Custom{At: func(net float32) float32 { return net * net }}}
	n := nn.Plain(nn.NewLayer(nil, 1, 1, square, 0))
	if _, err := n.MarshalJSON(); err == nil {
		t.Error("MarshalJSON dropped a custom function in silence")
	}
	if _, err := n.MarshalBinary(); err == nil {
		t.Error("MarshalBinary dropped a custom function in silence")
	}
}

func FuzzNetworkJSON(f *testing.F) {
	f.Add(twoTwoOne)
	f.Add(twoExperts)
	f.Add(`{"layers":[{"activations":["sigmoid","step"],"temperatures":[2,1],"weights":[[1],[2]],"biases":[0,0],"active":[true,false]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if n := new(nn.Network); n.UnmarshalJSON([]byte(text)) == nil {
			checkRoundTrips(t, n)
		}
	})
}

func BenchmarkStoredForms(b *testing.B) {
	n := nn.Plain(nn.NewLayer(random.New(1), 400, 250, nn.Function{Activation: nn.ReLU}, 1))
	for name, form := range map[string]struct {
		write func() ([]byte, error)
		read  func([]byte) error
	}{"json": {n.MarshalJSON, n.UnmarshalJSON}, "binary": {n.MarshalBinary, n.UnmarshalBinary}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				data, _ := form.write()
				if err := form.read(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
