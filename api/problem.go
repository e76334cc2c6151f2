package api

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/internal/apperr"
)

// A Problem is an error as RFC 9457 has it.
type Problem struct {
	// Always about:blank: the status says what kind of problem it is.
	Type   string `json:"type" example:"about:blank"`
	Title  string `json:"title" example:"Bad Request"`
	Status int    `json:"status" example:"400"`
	// What is wrong, where, and how to mend it.
	Detail string `json:"detail" example:"training.learning_rate must be above 0; got -1"`
}

func (p *Problem) Error() string { return p.Detail }

func problemf(status int, format string, args ...any) *Problem {
	return &Problem{"about:blank", http.StatusText(status), status, fmt.Sprintf(format, args...)}
}

var statuses = map[apperr.Kind]int{
	apperr.Invalid:  http.StatusBadRequest,
	apperr.NotFound: http.StatusNotFound,
	apperr.Conflict: http.StatusConflict,
	apperr.TooLarge: http.StatusRequestEntityTooLarge,
	apperr.Busy:     http.StatusServiceUnavailable,
	apperr.Damaged:  http.StatusInternalServerError,
	apperr.Full:     http.StatusInsufficientStorage,
}

// statusClientLeft is never seen by a client. It keeps those who leave out of the count of faults.
const statusClientLeft = 499

// explain returns what the client may know of err. An error that was not worded
// for users may hold SQL or paths, so it goes to the log alone.
func explain(c *gin.Context, err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if known, ok := errors.AsType[*apperr.Error](err); ok {
		return problemf(statuses[known.Kind], "%s", known.Message)
	}
	if c.Request.Context().Err() != nil {
		return problemf(statusClientLeft, "the request was abandoned")
	}
	_ = c.Error(err)
	return problemf(http.StatusInternalServerError, "the service failed; its log has the cause")
}

// fail ends the request with the problem that err stands for.
func fail(c *gin.Context, err error) {
	problem := explain(c, err)
	c.Abort()
	if c.Writer.Written() {
		return
	}
	if problem.Status == http.StatusServiceUnavailable {
		c.Header("Retry-After", "5")
	}
	c.Header("Content-Type", "application/problem+json")
	c.PureJSON(problem.Status, problem)
}

func refuse(c *gin.Context, status int, format string, args ...any) {
	fail(c, problemf(status, format, args...))
}

// check fails the request if there is an error, and reports whether it goes on.
func check(c *gin.Context, err error) bool {
	if err != nil {
		fail(c, err)
	}
	return err == nil
}
