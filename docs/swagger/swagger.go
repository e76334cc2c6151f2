// Package swagger holds the API's Swagger document, which is generated from the
// comments in package api and the examples in gen.
package swagger

import _ "embed"

//go:generate go run ./gen

// Document is the document, as JSON.
//
//go:embed swagger.json
var Document []byte
