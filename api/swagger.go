package api

import (
	"net/http"

	"github.com/gin-gonic/gin"
	files "github.com/swaggo/files"
	ginswagger "github.com/swaggo/gin-swagger"

	"github.com/netbreed/netbreed/docs/swagger"
)

// swaggerUI serves the UI and its document. Neither holds a secret, so neither
// needs the token: the UI asks for it, and sends it with each request.
func swaggerUI() gin.HandlerFunc {
	index := ginswagger.CustomWrapHandler(&ginswagger.Config{URL: "doc.json", Title: "Netbreed API", DocExpansion: "list", DeepLinking: true}, files.Handler)
	return func(c *gin.Context) {
		switch file := c.Param("file"); file {
		case "", "/":
			c.Redirect(http.StatusFound, "/swagger/index.html")
		case "/doc.json":
			send(c, "json", swagger.Document)
		case "/index.html":
			c.Header("Content-Security-Policy", "default-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'")
			if c.Request.Method == http.MethodHead { // which the library refuses
				c.Data(http.StatusOK, "text/html; charset=utf-8", nil)
				return
			}
			index(c)
		case "/swagger-ui.css", "/swagger-ui-bundle.js", "/swagger-ui-standalone-preset.js", "/favicon-16x16.png", "/favicon-32x32.png":
			c.FileFromFS(file, files.HTTP)
		default:
			refuse(c, http.StatusNotFound, "there is no such file; the UI is at /swagger/index.html")
		}
	}
}
