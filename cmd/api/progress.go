package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/netbreed/netbreed/service"
)

// await returns a job once it has ended with a network. If ctx ends first, the job is cancelled.
// It prints the job's warnings, but for those that have been shown.
func await(ctx context.Context, svc *service.Service, job *service.Job, shown []string, c console) (_ *service.Job, err error) {
	warn := func() {
		c.warn(slices.DeleteFunc(slices.Clone(job.Warnings), func(w string) bool { return slices.Contains(shown, w) }))
		shown = job.Warnings
	}
	warn()
	id, bar := job.ID, newProgress(c.err)
	for err == nil && !job.Status.Final() {
		bar.show(job)
		job, err = svc.Wait(ctx, id, redrawEvery)
	}
	bar.clear()
	if ctx.Err() != nil {
		fmt.Fprintln(c.err, "Interrupted: keeping the best network so far.")
		job, err = svc.Cancel(context.WithoutCancel(ctx), id)
	}
	if err != nil {
		return nil, err
	}
	warn()
	switch {
	case job.Error != nil:
		return nil, errors.New(*job.Error)
	case job.Result == nil || job.Result.Network == "":
		return nil, errors.New("the job ended before it had a network")
	}
	return job, nil
}

// A progress is a job's progress bar. It shows on a terminal alone.
type progress struct{ bar *progressbar.ProgressBar }

const (
	percent     = 100
	redrawEvery = 200 * time.Millisecond
)

func newProgress(w io.Writer) progress {
	file, ok := w.(*os.File)
	return progress{progressbar.NewOptions(percent,
		progressbar.OptionSetWriter(w), progressbar.OptionSetVisibility(ok && term.IsTerminal(int(file.Fd()))),
		progressbar.OptionSetWidth(20), progressbar.OptionSetPredictTime(false), progressbar.OptionShowDescriptionAtLineEnd())}
}

func (p progress) show(job *service.Job) {
	at := job.Progress
	done := float64(at.Step) / float64(at.Steps+1)
	if budget := job.Spec.Budget.Seconds; budget != nil && job.StartedAt != nil {
		done = max(done, time.Since(*job.StartedAt).Seconds() / *budget)
	}
	text := cmp.Or(at.Stage, string(job.Status))
	if at.BestError != nil {
		text += fmt.Sprintf(", best error %.4g", *at.BestError)
	}
	p.bar.Describe(text)
	_ = p.bar.Set(min(int(done*percent), percent-1)) // a full bar takes no more news
}

func (p progress) clear() { _ = p.bar.Clear() }
