package nn_test

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

const (
	twoTwoOne = `{"layers":[
		{"activation":"sigmoid","temperature":0.5,"weights":[[1,2],[3,0]],"biases":[0.5,-1],"mask":[[true,true],[true,false]]},
		{"activation":"linear","weights":[[4,-2]],"biases":[1]}]}`
	twoExperts = `{"gate":{"weights":[[1],[-1]],"biases":[0,0]},"experts":[
		{"layers":[{"activation":"softmax","weights":[[1],[2]],"biases":[0,0]}]},
		{"layers":[{"activation":"softmax","weights":[[3],[4]],"biases":[0,0]}]}]}`
)

func parse(t testing.TB, text string) *nn.Network {
	t.Helper()
	n := new(nn.Network)
	if err := json.Unmarshal([]byte(text), n); err != nil {
		t.Fatal(err)
	}
	return n
}

func applyJSON(t *testing.T, n *nn.Network, list string) (*nn.Network, error) {
	t.Helper()
	var edits []nn.Edit
	if err := json.Unmarshal([]byte("["+list+"]"), &edits); err != nil {
		t.Fatal(err)
	}
	return n.Apply(t.Context(), random.New(1), edits...)
}

func TestEditsGiveTheWeightsWorkedByHand(t *testing.T) {
	for _, c := range []struct {
		edits           string
		layer           int
		weights, biases []float32
		parameters      int
	}{
		// The sigmoid at T = 0.5 has value 0.5 and slope 0.5 at 0.
		{`{"op":"remove_layer","layer":0}`, 0, []float32{-1, 4}, []float32{4}, 3},
		{`{"op":"deactivate","layer":0,"node":0},{"op":"remove_layer","layer":0}`, 0, []float32{-3, 0}, []float32{1}, 3},
		{`{"op":"add_layer","layer":1}`, 1, []float32{1, 0, 0, 1}, []float32{0, 0}, 14},
		{`{"op":"add_node","layer":0,"node":0}`, 1, []float32{0, 4, -2}, []float32{1}, 12},
		{`{"op":"add_node","layer":0,"node":1,"split":true}`, 1, []float32{4, -1, -1}, []float32{1}, 11},
		{`{"op":"remove_node","layer":0,"node":0,"mean":0.25}`, 1, []float32{-2}, []float32{2}, 4},
		{`{"op":"add_connection","layer":0,"node":1,"input":1,"weight":7}`, 0, []float32{1, 2, 3, 7}, []float32{0.5, -1}, 9},
		{`{"op":"remove_connection","layer":1,"node":0,"input":0}`, 1, []float32{0, -2}, []float32{1}, 7},
		{`{"op":"set_weights","layer":0,"node":1,"weights":[9,0]}`, 0, []float32{1, 2, 9, 0}, []float32{0.5, -1}, 8},
		{`{"op":"set_connectivity","layer":0,"node":1,"mask":[false,true]}`, 0, []float32{1, 2, 0, 0}, []float32{0.5, -1}, 8},
		{`{"op":"set_threshold","layer":1,"node":0,"threshold":3}`, 1, []float32{4, -2}, []float32{-3}, 8},
		{`{"op":"deactivate","layer":0,"node":0}`, 0, []float32{1, 2, 3, 0}, []float32{0.5, -1}, 4},
	} {
		n, err := applyJSON(t, parse(t, twoTwoOne), c.edits)
		if err != nil {
			t.Errorf("%s: %v", c.edits, err)
			continue
		}
		l := n.Experts[0][c.layer]
		if !slices.Equal(l.Weights, c.weights) || !slices.Equal(l.Biases, c.biases) || n.Parameters() != c.parameters {
			t.Errorf("%s: got %v, %v and %d parameters; want %v, %v and %d",
				c.edits, l.Weights, l.Biases, n.Parameters(), c.weights, c.biases, c.parameters)
		}
	}
}

func TestSetFunctionSetsOneNodeOrTheLayer(t *testing.T) {
	n, err := applyJSON(t, parse(t, twoTwoOne),
		`{"op":"set_function","layer":0,"function":"tanh"},{"op":"set_function","layer":0,"node":1,"function":"sigmoid","temperature":2}`)
	if err != nil {
		t.Fatal(err)
	}
	want := []nn.Function{{Activation: nn.Tanh}, {Activation: nn.Sigmoid, Temperature: 2}}
	if got := n.Experts[0][0].Functions; !slices.Equal(got, want) {
		t.Errorf("functions = %v, want %v", got, want)
	}
}

func TestInvalidEditsNameTheFieldAndChangeNothing(t *testing.T) {
	for _, c := range []struct{ network, edits, want string }{
		{twoTwoOne, `{"op":"grow"}`, `edits[0].op must be one of [activate add_connection`},
		{twoTwoOne, `{"op":"add_node","layer":0},{"op":"add_node"}`, "edits[1].layer is missing"},
		{twoTwoOne, `{"op":"add_node","layer":2}`, "layer must be from 0 to 1; got 2"},
		{twoTwoOne, `{"op":"add_node","layer":1}`, "is the output layer"},
		{twoTwoOne, `{"op":"add_node","layer":0,"split":true}`, "split needs node"},
		{twoTwoOne, `{"op":"add_node","layer":0,"threshold":0}`, "threshold does not apply to add_node"},
		{twoTwoOne, `{"op":"remove_layer","layer":1}`, "is the output layer"},
		{twoTwoOne, `{"op":"remove_node","layer":0,"node":0},{"op":"remove_node","layer":0,"node":0}`, "use remove_layer"},
		{twoTwoOne, `{"op":"add_layer","layer":0,"nodes":0}`, "nodes must be from 1"},
		{twoTwoOne, `{"op":"add_layer","layer":0,"nodes":65536},{"op":"add_layer","layer":1}`, "at most 20000000 weights"},
		{twoTwoOne, `{"op":"add_connection","layer":0,"node":0,"input":0}`, "already connected"},
		{twoTwoOne, `{"op":"remove_connection","layer":0,"node":1,"input":1}`, "not connected"},
		{twoTwoOne, `{"op":"remove_connection","layer":0,"node":1,"input":-1}`, "input must be from 0 to 1"},
		{twoTwoOne, `{"op":"set_weights","layer":0,"node":1,"weights":[1,1]}`, "weights[1] must be 0"},
		{twoTwoOne, `{"op":"set_weights","layer":0,"node":1,"weights":[1]}`, "each of the 2 inputs"},
		{twoTwoOne, `{"op":"set_threshold","layer":0,"node":1}`, "threshold is missing"},
		{twoTwoOne, `{"op":"set_function","layer":0,"function":"softmax"}`, "output layer only"},
		{twoTwoOne, `{"op":"set_function","layer":0,"function":"sigmoid","temperature":0}`, "temperature must be from"},
		{twoTwoOne, `{"op":"set_function","layer":0,"function":"relu","temperature":2}`, "sigmoid nodes only"},
		{twoTwoOne, `{"op":"set_threshold","gate":true,"node":0,"threshold":1}`, "gate is for modular networks"},
		{twoExperts, `{"op":"add_layer","layer":0}`, "expert is missing"},
		{twoExperts, `{"op":"add_layer","expert":2,"layer":0}`, "expert must be from 0 to 1"},
		{twoExperts, `{"op":"deactivate","expert":1,"layer":0,"node":0}`, "experts[1].layers[0].active cannot"},
	} {
		n := parse(t, c.network)
		if _, err := applyJSON(t, n, c.edits); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error %v, want one with %q", c.edits, err, c.want)
		}
		if !reflect.DeepEqual(n, parse(t, c.network)) {
			t.Errorf("%s changed the network", c.edits)
		}
	}
}

func TestEditsStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parse(t, twoTwoOne).Apply(ctx, random.New(1), nn.Edit{Op: "add_layer"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
