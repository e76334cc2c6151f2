package api

import (
	"context"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Health says that the service is up.
type Health struct {
	Status  string `json:"status" example:"ok"`
	Version string `json:"version"`
	// The vector instructions in use.
	Kernel string `json:"kernel" enums:"avx512,avx2,neon,go"`
}

// @ID			getHealth
// @Summary		Check that the process is up
// @Description	Names the version and the kernel. It does not touch the database, and needs no token.
// @Tags		service
// @Success		200	{object}	Health
// @Router		/healthz [get]
func (s *Server) health(c *gin.Context) {
	reply(c, http.StatusOK, Health{"ok", s.config.Version, s.svc.Kernel()}, nil)
}

// @ID			getReadiness
// @Summary		Check that the database takes writes
// @Description	Answers 503 while it does not. It needs no token.
// @Tags		service
// @Success		200		{object}	Health
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/readyz [get]
func (s *Server) ready(c *gin.Context) {
	ctx, cancel := context.WithTimeout(c.Request.Context(), 2*time.Second)
	defer cancel()
	if err := s.svc.Ready(ctx); err != nil {
		_ = c.Error(err)
		refuse(c, http.StatusServiceUnavailable, "the database is not answering, or is read-only; the service's log has the cause")
		return
	}
	s.health(c)
}

// @ID			getMetrics
// @Summary		Read the metrics
// @Description	Requests, the queue, rows trained and the Go runtime, in Prometheus's text format.
// @Tags		service
// @Security	token
// @Produce		plain
// @Success		200		{string}	string
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/metrics [get]
func metrics(registry prometheus.Gatherer) gin.HandlerFunc {
	// Any other handling would show the client a collector's error.
	return gin.WrapH(promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
}
