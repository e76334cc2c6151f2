package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/netbreed/netbreed/service"
)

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
