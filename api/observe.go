package api

import (
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
)

// observe counts, times and logs each request, and keeps a panic to itself.
func observe(log *slog.Logger, registry prometheus.Registerer) gin.HandlerFunc {
	requests := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "netbreed_http_requests_total", Help: "Requests answered.",
	}, []string{"method", "route", "status"})
	seconds := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "netbreed_http_request_duration_seconds", Help: "Time taken to answer a request.",
		Buckets: prometheus.ExponentialBuckets(0.0005, 4, 9),
	}, []string{"method", "route"})
	registry.MustRegister(requests, seconds)

	return func(c *gin.Context) {
		start := time.Now()
		defer func() {
			if value := recover(); value != nil {
				fail(c, fmt.Errorf("panic: %v\n%s", value, debug.Stack()))
			}
			took := time.Since(start)
			method, route := c.Request.Method, c.FullPath()
			if route == "" { // a client must not choose label values
				method, route = "other", "other"
			}
			requests.WithLabelValues(method, route, strconv.Itoa(c.Writer.Status())).Inc()
			seconds.WithLabelValues(method, route).Observe(took.Seconds())
			logRequest(log, c, took)
		}()
		c.Next()
	}
}

// logRequest logs neither the query nor any header, so no secret can reach the
// log. Polls and predictions come by the thousand, and are logged at debug.
func logRequest(log *slog.Logger, c *gin.Context, took time.Duration) {
	status, level := c.Writer.Status(), slog.LevelInfo
	switch {
	case len(c.Errors) > 0:
		level = slog.LevelError
	case status == http.StatusOK:
		level = slog.LevelDebug
	}
	if !log.Enabled(c.Request.Context(), level) {
		return
	}
	attrs := []slog.Attr{
		slog.String("method", c.Request.Method), slog.String("path", c.Request.URL.Path),
		slog.Int("status", status), slog.Duration("took", took), slog.String("client", c.RemoteIP()),
	}
	if last := c.Errors.Last(); last != nil {
		attrs = append(attrs, slog.Any("error", last.Err))
	}
	log.LogAttrs(c.Request.Context(), level, "request", attrs...)
}
