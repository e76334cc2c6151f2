package model_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
)

func Example() {
	var m model.Model
	err := json.Unmarshal([]byte(`{
		"layers": [{"activation": "softmax", "weights": [[0], [1]], "biases": [0, 0]}],
		"inputs": [{"name": "celsius", "type": "number", "features": [{"kind": "linear", "center": 20, "scale": 0.5}]}],
		"outputs": [{"name": "feel", "classes": ["cold", "warm"]}]
	}`), &m)
	if err != nil {
		log.Fatal(err)
	}
	table, err := dataset.FromRecords([]map[string]any{{"celsius": 24.0}}, m.Wanted())
	if err != nil {
		log.Fatal(err)
	}
	answer, err := model.NewPredictor(kernel.Best(), &m).Predict(context.Background(), table)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %.2f\n", answer.Label(0), answer.Row(0))
	// Output: warm [0.12 0.88]
}
