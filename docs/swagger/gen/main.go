// Command gen writes swagger.json and openapi.json. swag reads the comments; gen adds
// what they cannot say, such as whole examples and names fit for a generated client.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/swaggo/swag"
)

type object = map[string]any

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
	var converted []byte
	if err == nil {
		converted, err = toOpenAPI(document)
	}
	if err == nil {
		err = errors.Join(os.WriteFile("swagger.json", document, 0o644), os.WriteFile("openapi.json", converted, 0o644))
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
	for path, methods := range document["paths"].(object) {
		for method, operation := range methods.(object) {
			addExamples(method, path, operation.(object), definitions)
		}
	}
	return indented(document)
}

func indented(document any) ([]byte, error) {
	text, err := json.MarshalIndent(document, "", "  ")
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
