package api

import (
	"io"

	"github.com/gin-gonic/gin"
	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/landscape"
)

// @ID			getLandscape
// @Summary		Get a job's landscape
// @Description	The grid of a landscape job that has ended, with its minimum and its closed form. Also as CSV, a gnuplot script or a picture.
// @Tags		jobs
// @Security	token
// @Produce		json,text/csv,plain,image/svg+xml,png
// @Param		id		path		string	true	"A job's id."
// @Param		format	query		string	false	"The form of the answer. summary is the JSON without the grid."	Enums(json, summary, csv, gnuplot, svg, png)
// @Param		view	query		string	false	"How a picture shows two axes."	Enums(contour, surface)
// @Param		theme	query		string	false	"A picture's colours."					Enums(light, dark)
// @Param		size	query		string	false	"A picture's size; small suits a phone."	Enums(medium, small)
// @Success		200		{object}	landscape.Grid
// @Failure		default	{object}	Problem
// @Router		/v1/jobs/{id}/landscape [get]
func (s *Server) getLandscape(c *gin.Context) {
	format, ok := choice(c, "format", "json", "summary", "csv", "gnuplot", "svg", "png")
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
	"summary": func(g *landscape.Grid, w io.Writer) error { return json.NewEncoder(w).Encode(g.Notes) },
	"csv":     (*landscape.Grid).WriteCSV,
	"gnuplot": (*landscape.Grid).WriteGnuplot,
}

func (s *Server) plotLandscape(c *gin.Context, format string) {
	view, ok := choice(c, "view", "contour", "surface")
	if !ok {
		return
	}
	o, ok := readPlotOptions(c, "view")
	if !ok {
		return
	}
	if picture, err := s.svc.PlotLandscape(c.Request.Context(), c.Param("id"), view == "surface", o); check(c, err) {
		send(c, format, picture)
	}
}
