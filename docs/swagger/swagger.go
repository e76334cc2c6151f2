// Package swagger holds the API's description, which is generated from the
// comments in package api and the examples in gen.
package swagger

import _ "embed"

//go:generate go run ./gen

// Document is the description in Swagger 2.0, as JSON.
//
//go:embed swagger.json
var Document []byte

// OpenAPI is the same in OpenAPI 3, which the Swagger UI shows.
//
//go:embed openapi.json
var OpenAPI []byte
