package api

import (
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
)

// routes lays out the API.
//
//	@title						Netbreed
//	@version					1
//	@description				Post a table, and get back the smallest accurate neural network.
//	@description
//	@description				The examples chain: upload a table, start a job, and predict with the network in its result.
//	@description				The Swagger UI replaces LAST_JOB and LAST_NETWORK with the id of the last job that it saw, and of that job's network.
//	@tag.name					datasets
//	@tag.name					jobs
//	@tag.name					networks
//	@tag.name					aliases
//	@license.name				MIT
//	@produce					json
//	@securityDefinitions.apikey	token
//	@in							header
//	@name						Authorization
//	@description				"Bearer " and the value of --token. Not needed where the service has no token.
func (s *Server) routes() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(s.svc.Collector(), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	gin.SetMode(gin.ReleaseMode)
	r := gin.New()
	r.ForwardedByClientIP, r.RedirectTrailingSlash, r.HandleMethodNotAllowed = false, false, true
	r.Use(observe(s.config.Logger, registry), secureHeaders, s.paceBody, lingerOnRefusal)
	guard := requireToken(s.config.Token)
	if s.config.Token == "" {
		r.Use(localHost)
		guard = sameOrigin(s.config.Origins)
	}
	r.Use(shareWith(s.config.Origins))
	r.NoRoute(func(c *gin.Context) {
		refuse(c, http.StatusNotFound, "there is no route %.200q; /swagger/index.html lists them", c.Request.URL.Path)
	})
	r.NoMethod(func(c *gin.Context) {
		refuse(c, http.StatusMethodNotAllowed, "this route does not take %.20s; use %s", c.Request.Method, c.Writer.Header().Get("Allow"))
	})

	get := []string{http.MethodGet, http.MethodHead}
	r.Match(get, "/", page(s.config.Token != ""))
	r.Match(get, "/page/:file", pageFile)
	r.Match(get, "/healthz", s.health)
	r.Match(get, "/readyz", s.ready)
	r.Match(get, "/metrics", guard, metrics(registry))
	r.Match(get, "/swagger", swaggerUI)
	r.Match(get, "/swagger/*file", swaggerUI)

	v1 := r.Group("/v1", guard, s.reserveLoads)

	v1.POST("/datasets", s.createDataset)
	v1.Match(get, "/datasets", s.listDatasets)
	v1.Match(get, "/datasets/:id", s.getDataset)
	v1.DELETE("/datasets/:id", s.deleteDataset)

	v1.POST("/jobs", s.reserveJSON, s.createJob)
	v1.Match(get, "/jobs", s.listJobs)
	v1.Match(get, "/jobs/:id", s.getJob)
	v1.DELETE("/jobs/:id", s.deleteJob)
	v1.Match(get, "/jobs/:id/request", s.getRequest)
	v1.POST("/jobs/:id/cancel", s.cancelJob)
	v1.Match(get, "/jobs/:id/events", s.followJob)
	v1.Match(get, "/jobs/:id/stats", s.listStats)
	v1.Match(get, "/jobs/:id/generations/:n", s.listMembers)
	v1.Match(get, "/jobs/:id/best", s.getBest)
	v1.Match(get, "/jobs/:id/pareto", s.listFront)
	v1.Match(get, "/jobs/:id/score", s.getScore)
	v1.Match(get, "/jobs/:id/plots/:name", s.getPlot)
	v1.Match(get, "/jobs/:id/landscape", s.getLandscape)

	v1.POST("/networks", s.reserveJSON, s.importNetwork)
	v1.Match(get, "/networks", s.listNetworks)
	v1.Match(get, "/networks/:id", s.reserveCopy, s.getNetwork)
	v1.DELETE("/networks/:id", s.deleteNetwork)
	v1.POST("/networks/:id/predict", s.reserveJSON, s.predict)
	v1.POST("/networks/:id/evaluate", s.reserveJSON, s.evaluate)
	v1.POST("/networks/:id/edits", s.reserveJSON, s.reserveCopy, s.editNetwork)

	v1.Match(get, "/aliases", s.listAliases)
	v1.PUT("/aliases/:name", s.reserveJSON, s.setAlias)
	v1.Match(get, "/aliases/:name", s.getAlias)
	v1.DELETE("/aliases/:name", s.deleteAlias)
	return r
}
