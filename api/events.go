package api

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/service"
)

// keepAlive is how often a quiet stream sends a comment, so that proxies keep it open.
const keepAlive = 15 * time.Second

// doneID is the id of a stream's last event. It is past every step.
const doneID = math.MaxInt32

// @ID			followJob
// @Summary		Follow a job
// @Description	Server-sent events: "stat" for each item of the statistics, with its step as the id; "progress" with the status
// @Description	and progress; and last "done" with the whole job.
// @Tags		jobs
// @Security	token
// @Produce		text/event-stream
// @Param		id				path		string	true	"A job's id."
// @Param		Last-Event-ID	header		int		false	"Resumes after this step."
// @Success		200				{string}	string
// @Success		204				"Last-Event-ID is that of the last event, so an EventSource stops."
// @Failure		default			{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id}/events [get]
func (s *Server) followJob(c *gin.Context) {
	after, ok := whole(c, "Last-Event-ID", cmp.Or(c.GetHeader("Last-Event-ID"), "-1"), -1)
	if !ok {
		return
	}
	if _, err := s.svc.Job(c.Request.Context(), c.Param("id")); !check(c, err) {
		return
	}
	if after == doneID {
		c.Status(http.StatusNoContent)
		return
	}
	c.Header("Content-Type", "text/event-stream")
	c.Header("X-Accel-Buffering", "no")
	if c.Request.Method == http.MethodHead {
		return
	}
	ctx, done := s.untilShutdown(c.Request.Context())
	defer done()
	updates := make(chan service.Update)
	failure := make(chan error, 1)
	go func(id string) { failure <- s.forward(ctx, id, after, updates) }(c.Param("id"))

	for {
		c.Writer.Flush()
		select {
		case update := <-updates:
			writeUpdate(c.Writer, update)
		case <-time.After(keepAlive):
			_, _ = c.Writer.WriteString(":\n\n")
		case err := <-failure:
			if err != nil && ctx.Err() == nil {
				writeEvent(c.Writer, "problem", explain(c, err))
			}
			return
		}
	}
}

func (s *Server) forward(ctx context.Context, id string, after int, updates chan<- service.Update) error {
	for update, err := range s.svc.Follow(ctx, id, after) {
		if err != nil {
			return err
		}
		select {
		case updates <- update:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func writeUpdate(w io.Writer, update service.Update) {
	for _, stat := range update.Stats {
		fmt.Fprintf(w, "id: %d\n", stat.Step)
		writeEvent(w, "stat", stat)
	}
	if update.Job == nil {
		return
	}
	writeEvent(w, "progress", struct {
		Status   service.Status `json:"status"`
		Progress job.Progress   `json:"progress"`
	}{update.Job.Status, update.Job.Progress})
	if update.Job.Status.Final() {
		fmt.Fprintf(w, "id: %d\n", doneID)
		writeEvent(w, "done", update.Job)
	}
}

// writeEvent leaves errors aside: a failed write ends the request's context.
func writeEvent(w io.Writer, name string, value any) {
	data, _ := json.Marshal(value)
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data)
}
