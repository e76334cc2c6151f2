package api

import (
	_ "embed"
	"net/http"

	"github.com/gin-gonic/gin"
	files "github.com/swaggo/files"

	"github.com/netbreed/netbreed/docs/swagger"
)

//go:embed web/swagger.html
var swaggerIndex []byte

// swaggerUI serves the UI and its documents. None holds a secret, so none
// needs the token: the UI asks for it, and sends it with each request.
func swaggerUI(c *gin.Context) {
	switch file := c.Param("file"); file {
	case "", "/":
		c.Redirect(http.StatusFound, "/swagger/index.html")
	case "/doc.json":
		send(c, "json", swagger.Document)
	case "/openapi.json":
		send(c, "json", swagger.OpenAPI)
	case "/index.html":
		c.Header("Content-Security-Policy", "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'")
		c.Data(http.StatusOK, "text/html; charset=utf-8", swaggerIndex)
	case "/swagger-ui.css", "/swagger-ui-bundle.js":
		c.FileFromFS(file, files.HTTP)
	default:
		refuse(c, http.StatusNotFound, "there is no such file; the UI is at /swagger/index.html")
	}
}
