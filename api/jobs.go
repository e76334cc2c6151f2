package api

import (
	"context"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/service"
)

// @ID			createJob
// @Summary		Start a job
// @Description	Checks the spec, fills in its defaults and queues it. A bad spec is refused before anything is stored.
// @Description	The example needs the upload before it. `{"kind":"evolve","data":{"dataset":"penguins","target":"species"}}` needs none.
// @Description	With dry_run, the answer is 200 and holds only the spec and its warnings.
// @Tags		jobs
// @Security	token
// @Accept		json
// @Param		dry_run			query		bool			false	"Only resolve the spec."
// @Param		Prefer			header		string			false	"wait=SECONDS holds the answer until the job ends, or that long."	example(wait=30)
// @Param		Idempotency-Key	header		string			false	"Makes a retry safe: the same key and spec give the same job."
// @Param		spec			body		service.Spec	true	"What to do."
// @Success		200				{object}	service.DryRun	"With dry_run."
// @Success		202				{object}	service.Job
// @Header		202				{string}	Location	"The job's URL."
// @Failure		default			{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs [post]
func (s *Server) createJob(c *gin.Context) {
	dryRun, ok := choice(c, "dry_run", "false", "true")
	if !ok || !only(c, "dry_run") {
		return
	}
	var spec service.Spec
	if !bind(c, &spec) {
		return
	}
	ctx := c.Request.Context()
	if dryRun == "true" {
		resolved, err := s.svc.Resolve(ctx, spec)
		reply(c, http.StatusOK, resolved, err)
		return
	}
	job, err := s.svc.Submit(ctx, spec, c.GetHeader("Idempotency-Key"))
	if !check(c, err) {
		return
	}
	c.Header("Location", "/v1/jobs/"+job.ID)
	if wait := waitPreference(c); wait > 0 {
		freeMemory(c)
		// The job is accepted however the wait goes, and an error would invite a second one.
		if later, err := s.wait(ctx, job.ID, wait); err == nil {
			job = later
		}
	}
	reply(c, http.StatusAccepted, job, nil)
}

// wait returns the job once it has ended, the time is up or the server stops.
func (s *Server) wait(ctx context.Context, id string, most time.Duration) (*service.Job, error) {
	if most > 0 {
		waiting, done := s.untilShutdown(ctx)
		defer done()
		if job, err := s.svc.Wait(waiting, id, most); s.stopping.Err() == nil {
			return job, err
		}
	}
	return s.svc.Job(ctx, id)
}

// @ID			listJobs
// @Summary		List jobs
// @Description	Newest first.
// @Tags		jobs
// @Security	token
// @Param		search	query		string	false	"Words that must all be in a job's id, name, kind, status, dataset id or target."
// @Param		brief	query		bool	false	"Leave out each result's importance, which is long for a wide table."
// @Param		limit	query		int		false	"The most items on the page."	minimum(1)	maximum(1000)
// @Param		cursor	query		string	false	"The next of the page before."
// @Success		200		{object}	service.Page[service.Job]
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs [get]
func (s *Server) listJobs(c *gin.Context) {
	brief, ok := choice(c, "brief", "false", "true")
	if !ok {
		return
	}
	if q, ok := paging(c, "search", "brief"); ok {
		page, err := s.svc.Jobs(c.Request.Context(), service.JobQuery{Query: q, Search: c.Query("search"), Brief: brief == "true"})
		reply(c, http.StatusOK, page, err)
	}
}

// @ID			getJob
// @Summary		Get a job
// @Description	Its status, progress and result, and its spec with every default filled in. Posting that spec again gives the same network.
// @Tags		jobs
// @Security	token
// @Param		id		path		string	true	"A job's id."
// @Param		Prefer	header		string	false	"wait=SECONDS holds the answer until the job ends, or that long."	example(wait=30)
// @Success		200		{object}	service.Job
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id} [get]
func (s *Server) getJob(c *gin.Context) {
	job, err := s.wait(c.Request.Context(), c.Param("id"), waitPreference(c))
	reply(c, http.StatusOK, job, err)
}

// @ID			getRequest
// @Summary		Get a job's spec as it was posted
// @Description	With the job's own seed and dataset id, and no other default. Change a field and post it, and the defaults adapt.
// @Tags		jobs
// @Security	token
// @Param		id		path		string	true	"A job's id."
// @Success		200		{object}	service.Spec
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id}/request [get]
func (s *Server) getRequest(c *gin.Context) {
	spec, err := s.svc.Request(c.Request.Context(), c.Param("id"))
	reply(c, http.StatusOK, spec, err)
}

// @ID			cancelJob
// @Summary		Cancel a job
// @Description	Stops it, and keeps its best network so far. A job that has ended stays as it is.
// @Tags		jobs
// @Security	token
// @Param		id		path		string	true	"A job's id."
// @Success		200		{object}	service.Job
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id}/cancel [post]
func (s *Server) cancelJob(c *gin.Context) {
	job, err := s.svc.Cancel(c.Request.Context(), c.Param("id"))
	reply(c, http.StatusOK, job, err)
}

// @ID			deleteJob
// @Summary		Delete a job
// @Description	Removes it and its history. The networks of its result and its front are kept.
// @Tags		jobs
// @Security	token
// @Param		id	path	string	true	"A job's id."
// @Success		204
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id} [delete]
func (s *Server) deleteJob(c *gin.Context) {
	reply(c, http.StatusNoContent, nil, s.svc.DeleteJob(c.Request.Context(), c.Param("id")))
}
