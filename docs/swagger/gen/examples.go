package main

import (
	"encoding/json"
	"strings"
)

// examples are the request bodies, by operation. They chain: the job learns the
// upload, and the rest use its network.
var examples = map[string]any{
	"createDataset":   "area,rooms,district,price\n48,2,north,151000\n62,2,south,204500\n75,3,north,228000\n54,1,south,179500\n91,4,north,276000\n83,3,south,268500\n39,1,north,122000\n104,4,south,331000\n67,3,north,209000\n118,5,south,372500\n58,2,north,181000\n96,3,south,301500\n",
	"createJob":       json.RawMessage(`{"kind":"evolve","data":{"dataset":"homes","target":"price"}}`),
	"importNetwork":   json.RawMessage(`{"layers":[{"activation":"sigmoid","weights":[[5,5]],"biases":[-7.5]}]}`),
	"predict":         json.RawMessage(`{"rows":[{"area":70,"rooms":3,"district":"north"}]}`),
	"evaluateNetwork": json.RawMessage(`{"dataset":"homes"}`),
	"setAlias":        json.RawMessage(`{"network":"LAST_NETWORK"}`),
	"editNetwork":     json.RawMessage(`{"edits":[{"op":"set_threshold","layer":0,"node":0,"threshold":2.5}]}`),
}

// files are the operations that take a file, each with an example in CSV.
var files = map[string]any{
	"createDataset": examples["createDataset"],
	"predict":       "area,rooms,district\n70,3,north\n100,4,south\n",
}

// lastIDs are the example ids, by route. The Swagger UI puts real ones in their place.
var lastIDs = map[string]string{"/v1/jobs/{id}": "LAST_JOB", "/v1/networks/{id}": "LAST_NETWORK"}

func addExamples(method, path string, operation, definitions object) {
	parameters, _ := operation["parameters"].([]any)
	for _, p := range parameters {
		parameter := p.(object)
		if example, ok := parameter["example"]; ok { // Swagger 2.0 has examples in schemas only
			parameter["x-example"] = example
			delete(parameter, "example")
		}
		for route, id := range lastIDs {
			if parameter["name"] == "id" && strings.HasPrefix(path, route) && method != "delete" {
				parameter["x-example"] = id
			}
		}
		if schema, ok := parameter["schema"].(object); ok {
			if ref, ok := schema["$ref"].(string); ok {
				schema = definitions[strings.TrimPrefix(ref, "#/definitions/")].(object)
			}
			schema["example"] = examples[operation["operationId"].(string)]
		}
	}
}
