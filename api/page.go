package api

import (
	"embed"
	"html/template"
	"mime"
	"net/http"
	"path"

	"github.com/gin-gonic/gin"
	"github.com/gin-gonic/gin/render"
)

//go:embed web/*.css web/*.js web/*.svg
var pageFiles embed.FS

//go:embed web/index.html
var pageIndex string

// pagePolicy lets the page load its own files, call its own service, and show
// the pictures that it fetched. No string can become markup or script.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// page serves the web page. It holds no secret, so it needs no token: it is
// told whether to ask for one.
func page(needsToken bool) gin.HandlerFunc {
	index := render.HTML{Template: template.Must(template.New("").Parse(pageIndex)), Data: needsToken}
	return func(c *gin.Context) {
		c.Header("Content-Security-Policy", pagePolicy)
		c.Render(http.StatusOK, index)
	}
}

func pageFile(c *gin.Context) {
	name := c.Param("file")
	content, err := pageFiles.ReadFile("web/" + name)
	if err != nil {
		refuse(c, http.StatusNotFound, "there is no such file; the page is at /")
		return
	}
	c.Data(http.StatusOK, mime.TypeByExtension(path.Ext(name)), content)
}
