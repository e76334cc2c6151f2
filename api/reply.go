package api

import (
	"context"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/service"
)

var mediaTypes = map[string]string{
	"json":    "application/json; charset=utf-8",
	"summary": "application/json; charset=utf-8",
	"csv":     "text/csv; charset=utf-8",
	"svg":     "image/svg+xml",
	"png":     "image/png",
	"onnx":    "application/octet-stream",
	"dot":     "text/vnd.graphviz; charset=utf-8",
	"c":       "text/plain; charset=utf-8",
	"h":       "text/plain; charset=utf-8",
	"go":      "text/plain; charset=utf-8",
	"gnuplot": "text/plain; charset=utf-8",
}

// send answers with a file in one of the formats of mediaTypes.
func send(c *gin.Context, format string, body []byte) {
	c.Data(http.StatusOK, mediaTypes[format], body)
}

// reply answers with value as JSON or, if there is an error, with its problem.
func reply(c *gin.Context, status int, value any, err error) {
	if !check(c, err) {
		return
	}
	if value == nil {
		c.Status(status)
	} else if body, err := json.Marshal(value); check(c, err) {
		c.Data(status, mediaTypes["json"], append(body, '\n'))
	}
}

// sendPage answers with the page of a list that the request asks for.
func sendPage[T any](c *gin.Context, list func(context.Context, service.Query) (service.Page[T], error)) {
	if q, ok := paging(c); ok {
		page, err := list(c.Request.Context(), q)
		reply(c, http.StatusOK, page, err)
	}
}
