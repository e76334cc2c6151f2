package api

import (
	"io"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/plot"
)

// @ID			getLandscape
// @Summary		Get a job's landscape
// @Description	The grid of a landscape job that has ended, with its minimum and its closed form. Also as CSV, a gnuplot script or a picture.
// @Tags		jobs
// @Security	token
// @Produce		json,text/csv,plain,image/svg+xml,png
// @Param		id		path		string	true	"A job's id."
// @Param		format	query		string	false	"The form of the answer."				Enums(json, csv, gnuplot, svg, png)
// @Param		view	query		string	false	"How a picture shows two axes."	Enums(contour, surface)
// @Param		theme	query		string	false	"A picture's colours."					Enums(light, dark)
// @Success		200		{object}	landscape.Grid
// @Failure		default	{object}	Problem
// @Router		/v1/jobs/{id}/landscape [get]
func (s *Server) getLandscape(c *gin.Context) {
	format, ok := choice(c, "format", "json", "csv", "gnuplot", "svg", "png")
	if !ok {
		return
	}
	write, isText := landscapeWriters[format]
	if !isText {
		s.plotLandscape(c, format)
		return
	}
	if !only(c, "format") {
		return
	}
	if grid, err := s.svc.Landscape(c.Request.Context(), c.Param("id")); check(c, err) {
		c.Header("Content-Type", mediaTypes[format])
		_ = write(grid, c.Writer) // it fails only if the client has gone
	}
}

// landscapeWriters stream a grid, whose text can run to hundreds of megabytes.
var landscapeWriters = map[string]func(*landscape.Grid, io.Writer) error{
	"json":    (*landscape.Grid).WriteJSON,
	"csv":     (*landscape.Grid).WriteCSV,
	"gnuplot": (*landscape.Grid).WriteGnuplot,
}

func (s *Server) plotLandscape(c *gin.Context, format string) {
	view, ok := choice(c, "view", "contour", "surface")
	if !ok {
		return
	}
	theme, ok := choice(c, "theme", string(plot.Light), string(plot.Dark))
	if !ok || !only(c, "format", "view", "theme") {
		return
	}
	o := plot.Options{Format: plot.Format(format), Theme: plot.Theme(theme)}
	if picture, err := s.svc.PlotLandscape(c.Request.Context(), c.Param("id"), view == "surface", o); check(c, err) {
		send(c, format, picture)
	}
}
