// Command gen writes swagger.json. swag reads the comments; gen adds what they
// cannot say, such as whole examples and names fit for a generated client.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/swaggo/swag"
)

type object = map[string]any

// examples are the request bodies, by operation. The networks that the job and
// the import make both have two inputs and one output, so the rest suit either.
var examples = map[string]any{
	"createDataset":   "area,rooms,district,price\n48,2,north,151000\n62,2,south,204500\n75,3,north,228000\n54,1,south,179500\n91,4,north,276000\n83,3,south,268500\n39,1,north,122000\n104,4,south,331000\n67,3,north,209000\n118,5,south,372500\n58,2,north,181000\n96,3,south,301500\n",
	"createJob":       json.RawMessage(`{"kind":"evolve","data":{"dataset":"xor"}}`),
	"importNetwork":   json.RawMessage(`{"layers":[{"activation":"sigmoid","weights":[[5,5]],"biases":[-7.5]}]}`),
	"predict":         json.RawMessage(`{"inputs":[[0,1],[1,1]]}`),
	"evaluateNetwork": json.RawMessage(`{"dataset":"and"}`),
	"setAlias":        json.RawMessage(`{"network":"net_…"}`),
	"editNetwork":     json.RawMessage(`{"edits":[{"op":"set_threshold","layer":0,"node":0,"threshold":2.5}]}`),
}

// renamed are the types whose names say too little without their package, or that generated clients know by another.
var renamed = map[string]string{
	"breed.Options":          "Evolution",
	"mixture.Options":        "Modular",
	"landscape.Options":      "Landscape",
	"model.Document":         "Network",
	"dataset.Type":           "ColumnType",
	"service.PredictRequest": "Question",
	"job.Hyperparameters":    "Recipe",
}

func main() {
	document, err := generate("../..")
	if err == nil {
		err = os.WriteFile("swagger.json", document, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generate returns the document for the module in the folder root.
func generate(root string) ([]byte, error) {
	parser := swag.New(swag.SetStrict(true), swag.SetDebugger(log.New(io.Discard, "", 0)))
	engine, err := filepath.Glob(root + "/engine/*") // swag needs Go files in each folder that it is given
	if err != nil {
		return nil, err
	}
	folders := append([]string{root + "/api", root + "/service", root + "/store"}, engine...)
	if err := parser.ParseAPIMultiSearchDir(folders, "routes.go", 0); err != nil {
		return nil, err
	}
	text, err := json.Marshal(parser.GetSwagger())
	if err != nil {
		return nil, err
	}
	taken := map[string]string{}
	for long := range parser.GetSwagger().Definitions {
		short := shorten(long)
		if other, ok := taken[short]; ok {
			return nil, fmt.Errorf("%s and %s would both be called %s; add one to renamed", long, other, short)
		}
		taken[short] = long
		text = bytes.ReplaceAll(text, []byte(`"`+long+`":`), []byte(`"`+short+`":`))
		text = bytes.ReplaceAll(text, []byte(`/`+long+`"`), []byte(`/`+short+`"`))
	}
	var document object
	if err := json.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	definitions := document["definitions"].(object)
	addFormats("", definitions)
	// Swagger 2.0 has no unions: a target is a name or a list, and a curve's errors are one flat list.
	delete(property(definitions, "Data", "target"), "type")
	property(definitions, "Grid", "error")["items"] = object{}
	for _, path := range document["paths"].(object) {
		for _, operation := range path.(object) {
			addExamples(operation.(object), definitions)
		}
	}
	text, err = json.MarshalIndent(document, "", "  ")
	return append(text, '\n'), err
}

func property(definitions object, definition, name string) object {
	return definitions[definition].(object)["properties"].(object)[name].(object)
}

// shorten turns service.Job into Job, and service.Page-service_Job into JobPage.
func shorten(long string) string {
	if item, ok := strings.CutPrefix(long, "service.Page-"); ok {
		return shorten(strings.Replace(item, "_", ".", 1)) + "Page"
	}
	return cmp.Or(renamed[long], long[strings.LastIndex(long, ".")+1:])
}

// addFormats keeps generated clients from choosing 32 bits for numbers, and text for times.
func addFormats(name string, schema object) {
	switch kind := schema["type"]; {
	case kind == "integer":
		schema["format"] = "int64"
	case kind == "number":
		schema["format"] = "double"
	case kind == "string" && strings.HasSuffix(name, "_at"):
		schema["format"] = "date-time"
	}
	for name, value := range schema {
		if inner, ok := value.(object); ok {
			addFormats(name, inner)
		}
	}
}

func addExamples(operation, definitions object) {
	parameters, _ := operation["parameters"].([]any)
	for _, p := range parameters {
		parameter := p.(object)
		if example, ok := parameter["example"]; ok { // Swagger 2.0 has examples in schemas only
			parameter["x-example"] = example
			delete(parameter, "example")
		}
		if schema, ok := parameter["schema"].(object); ok {
			if ref, ok := schema["$ref"].(string); ok {
				schema = definitions[strings.TrimPrefix(ref, "#/definitions/")].(object)
			}
			schema["example"] = examples[operation["operationId"].(string)]
		}
	}
}
