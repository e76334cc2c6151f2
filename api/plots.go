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
// @Param		size	query		string	false	"small suits a phone."	Enums(medium, small)
// @Param		network	query		string	false	"A network to show in place of the best, such as one of the front."
// @Param		threshold	query	number	false	"Of two classes, fit counts the positive one from this probability up."
// @Param		x		query		string	false	"The input across boundary and gates; by default the most important. Those of patterns are x1, x2 and so on."
// @Param		y		query		string	false	"The input up boundary and gates; by default the next most important."
// @Param		target	query		string	false	"Which of several numeric targets fit and boundary show; by default the first. Those of patterns are y1, y2 and so on."
// @Success		200		{file}		binary
// @Failure		default	{object}	Problem
// @Router		/v1/jobs/{id}/plots/{name} [get]
func (s *Server) getPlot(c *gin.Context) {
	variant, ok := readVariant(c)
	if !ok {
		return
	}
	options, ok := readPlotOptions(c, "network", "threshold", "x", "y", "target")
	if !ok {
		return
	}
	file, err := s.svc.Plot(c.Request.Context(), c.Param("id"), c.Param("name"), service.PlotOptions{
		Options: options, Variant: variant, X: c.Query("x"), Y: c.Query("y"), Target: c.Query("target"),
	})
	if check(c, err) {
		send(c, string(options.Format), file)
	}
}

// readPlotOptions reads the options that every picture takes. The route may have others besides.
func readPlotOptions(c *gin.Context, others ...string) (o plot.Options, ok bool) {
	var format, theme, size string
	if ok = only(c, append(others, "format", "theme", "size")...); ok {
		format, ok = choice(c, "format", string(plot.SVG), string(plot.PNG))
	}
	if ok {
		theme, ok = choice(c, "theme", string(plot.Light), string(plot.Dark))
	}
	if ok {
		size, ok = choice(c, "size", "medium", "small")
	}
	return plot.Options{Format: plot.Format(format), Theme: plot.Theme(theme), Small: size == "small"}, ok
}
