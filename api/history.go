package api

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/service"
)

// @ID			listStats
// @Summary		List a job's statistics
// @Description	One item for each generation, or each epoch; epochs are thinned on long runs. As CSV, all of them unless there is a limit.
// @Tags		jobs
// @Security	token
// @Produce		json,text/csv
// @Param		id		path		string	true	"A job's id."
// @Param		format	query		string	false	"The form of the answer."	Enums(json, csv)
// @Param		limit	query		int		false	"The most items on the page."	minimum(1)	maximum(1000)
// @Param		cursor	query		string	false	"The next of the page before."
// @Success		200		{object}	service.Page[job.Stat]
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id}/stats [get]
func (s *Server) listStats(c *gin.Context) {
	format, ok := choice(c, "format", "json", "csv")
	if !ok {
		return
	}
	q, ok := paging(c, "format")
	if !ok {
		return
	}
	if format == "csv" {
		s.sendStats(c, q)
		return
	}
	page, err := s.svc.Stats(c.Request.Context(), c.Param("id"), q)
	reply(c, http.StatusOK, page, err)
}

func (s *Server) sendStats(c *gin.Context, q service.Query) {
	table := []byte("step,best_error,mean_error,loss,parameters\n")
	for {
		page, err := s.svc.Stats(c.Request.Context(), c.Param("id"), q)
		if !check(c, err) {
			return
		}
		for _, stat := range page.Items {
			table = appendStat(table, stat)
		}
		if page.Next == nil || q.Limit > 0 {
			send(c, "csv", table)
			return
		}
		q.Cursor = *page.Next
	}
}

func appendStat(b []byte, stat job.Stat) []byte {
	b = fmt.Appendf(b, "%d,", stat.Step)
	for _, figure := range []*float64{stat.BestError, stat.MeanError, stat.Loss} {
		if figure != nil {
			b = appendNumber(b, *figure, 64)
		}
		b = append(b, ',')
	}
	if stat.Parameters > 0 {
		b = strconv.AppendInt(b, int64(stat.Parameters), 10)
	}
	return append(b, '\n')
}

// @ID			listMembers
// @Summary		List the members of a generation
// @Description	The shape, parents, error and fitness of each. Generation 0 is the initial population.
// @Tags		jobs
// @Security	token
// @Param		id		path		string	true	"An evolve job's id."
// @Param		n		path		int		true	"The generation."	example(0)
// @Param		limit	query		int		false	"The most items on the page."	minimum(1)	maximum(1000)
// @Param		cursor	query		string	false	"The next of the page before."
// @Success		200		{object}	service.Page[service.Member]
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id}/generations/{n} [get]
func (s *Server) listMembers(c *gin.Context) {
	n, ok := whole(c, "the generation", c.Param("n"), 0)
	if !ok {
		return
	}
	if q, ok := paging(c); ok {
		page, err := s.svc.Generation(c.Request.Context(), c.Param("id"), n, q)
		reply(c, http.StatusOK, page, err)
	}
}

// @ID			listFront
// @Summary		List a job's trade-offs between size and error
// @Description	The Pareto front: smallest first, and none both larger and worse than another. Each network is an id.
// @Description	It is empty until the job ends; the plot pareto shows it meanwhile.
// @Tags		jobs
// @Security	token
// @Param		id		path		string	true	"A job's id."
// @Param		limit	query		int		false	"The most items on the page."	minimum(1)	maximum(1000)
// @Param		cursor	query		string	false	"The next of the page before."
// @Success		200		{object}	service.Page[service.FrontPoint]
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id}/pareto [get]
func (s *Server) listFront(c *gin.Context) {
	if q, ok := paging(c); ok {
		page, err := s.svc.Pareto(c.Request.Context(), c.Param("id"), q)
		reply(c, http.StatusOK, page, err)
	}
}
