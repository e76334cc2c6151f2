package main

import (
	"encoding/json"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
)

// toOpenAPI converts a Swagger 2.0 document to OpenAPI 3, in which one route
// can take JSON, CSV or a picked file, each with its own example.
func toOpenAPI(swagger []byte) ([]byte, error) {
	var original openapi2.T
	if err := json.Unmarshal(swagger, &original); err != nil {
		return nil, err
	}
	document, err := openapi2conv.ToV3(&original)
	if err != nil {
		return nil, err
	}
	for _, path := range document.Paths.Map() {
		for _, operation := range path.Operations() {
			for _, p := range operation.Parameters {
				p.Value.Example = p.Value.Extensions["x-example"]
				delete(p.Value.Extensions, "x-example")
			}
			if example, ok := files[operation.OperationID]; ok {
				addFileBodies(operation.RequestBody.Value.Content, example)
			}
		}
	}
	return indented(document)
}

func addFileBodies(content openapi3.Content, example any) {
	content["text/csv"] = &openapi3.MediaType{Schema: openapi3.NewStringSchema().NewRef(), Example: example}
	form := openapi3.NewObjectSchema().WithProperty("file", openapi3.NewStringSchema().WithFormat("binary")).WithRequired([]string{"file"})
	content["multipart/form-data"] = openapi3.NewMediaType().WithSchema(form)
}
