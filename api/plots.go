package api

import (
	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/engine/plot"
	"github.com/netbreed/netbreed/service"
)

// @ID			getPlot
// @Summary		Draw a job
// @Description	progress shows the error by step, and pareto the front of an evolve job so far.
// @Description	The others show the best network so far: fit its confusion matrix, or predicted against actual values;
// @Description	boundary its answer across two inputs; and gates the region that each of its experts owns.
// @Tags		jobs
// @Security	token
// @Produce		image/svg+xml,png
// @Param		id		path		string	true	"A job's id."
// @Param		name	path		string	true	"The plot."	Enums(progress, pareto, fit, roc, precision_recall, boundary, gates)	example(progress)
// @Param		format	query		string	false	"The kind of image."	Enums(svg, png)
// @Param		theme	query		string	false	"The colours."	Enums(light, dark)
// @Param		x		query		string	false	"The input across boundary and gates; by default the most important. Those of patterns are x1, x2 and so on."
// @Param		y		query		string	false	"The input up boundary and gates; by default the next most important."
// @Param		target	query		string	false	"Which of several numeric targets fit and boundary show; by default the first. Those of patterns are y1, y2 and so on."
// @Success		200		{file}		binary
// @Failure		default	{object}	Problem
// @Router		/v1/jobs/{id}/plots/{name} [get]
func (s *Server) getPlot(c *gin.Context) {
	if !only(c, "format", "theme", "x", "y", "target") {
		return
	}
	format, ok := choice(c, "format", "svg", "png")
	if !ok {
		return
	}
	file, err := s.svc.Plot(c.Request.Context(), c.Param("id"), c.Param("name"), service.PlotOptions{
		Options: plot.Options{Format: plot.Format(format), Theme: plot.Theme(c.Query("theme"))},
		X:       c.Query("x"), Y: c.Query("y"), Target: c.Query("target"),
	})
	if check(c, err) {
		send(c, format, file)
	}
}
