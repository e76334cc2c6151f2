package search_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/problem"
)

// due is a context that has no time left, and has yet to end.
type due struct{ context.Context }

func (due) Deadline() (time.Time, bool) { return time.Now(), true }

func wave() *problem.Problem {
	return tabletest.Problem(tabletest.Numbers(400, 2, func(_ *rand.Rand, x []float64) any { return math.Sin(3*x[0]) * x[1] }))
}

func TestTeachersThatRunOutOfTimeLeaveTheRestToTheStudents(t *testing.T) {
	for stage, next := range map[string]string{"blending": "distilling", "refitting": "done"} {
		r := start(wave(), 0.2, `"evolution":{"generations":0}`)
		until(t, r, stage)
		if report := tabletest.Must(r.Step(due{t.Context()})); r.Labels != nil || report.Progress.Stage != next {
			t.Errorf("%s: %d labels, and then %s", stage, len(r.Labels), report.Progress.Stage)
		}
		if o := complete(t, r); o.Summary.StoppedBy != job.Budget || len(o.Front) < 2 {
			t.Errorf("%s: stopped by %s, with %d students", stage, o.Summary.StoppedBy, len(o.Front))
		}
	}
}

func TestARunThatIsStoppedEarlyKeepsTheGivenNetwork(t *testing.T) {
	p := wave()
	given := complete(t, start(p, 0.3, `"evolution":{"generations":0}`)).Model
	r := tabletest.Must(breed.New(machine, p, breed.Config{Seconds: 0.1, Start: given}))
	tabletest.Must(r.Step(t.Context()))
	if before, after := testError(t, p, given), tabletest.Must(r.Outcome(t.Context())).Summary.Test.Error; after > 1.01*before {
		t.Errorf("the test error went from %g to %g", before, after)
	}
}
