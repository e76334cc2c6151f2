package service

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/plot"
	"github.com/netbreed/netbreed/engine/plot/modelplot"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/internal/spelling"
)

// PlotOptions say what a plot shows and how it looks.
type PlotOptions struct {
	plot.Options
	Variant
	// X and Y name the inputs along the axes of boundary and gates, and Target one of several targets.
	X, Y, Target string
}

// Plot draws one of a job's plots, as far as the job has come.
func (s *Service) Plot(ctx context.Context, id, name string, o PlotOptions) ([]byte, error) {
	j, err := s.Job(ctx, id)
	if err != nil {
		return nil, err
	}
	if j.Kind == KindLandscape {
		return nil, invalidf("job %s is a landscape, which is drawn by /v1/jobs/%[1]s/landscape?format=svg", id)
	}
	var figure plot.Figure
	switch name {
	case "progress":
		figure, err = s.progressFigure(ctx, j)
	case "pareto":
		figure, err = s.paretoFigure(ctx, j, cmp.Or(o.Network, orZero(j.Result).Network))
	case "fit":
		figure, err = s.modelFigure(ctx, j, o, (*modelplot.Plotter).Fit)
	case "roc":
		figure, err = s.modelFigure(ctx, j, o, (*modelplot.Plotter).ROC)
	case "precision_recall":
		figure, err = s.modelFigure(ctx, j, o, (*modelplot.Plotter).PrecisionRecall)
	case "boundary":
		figure, err = s.modelFigure(ctx, j, o, (*modelplot.Plotter).Boundary)
	case "gates":
		figure, err = s.modelFigure(ctx, j, o, (*modelplot.Plotter).Gates)
	default:
		err = apperr.Errorf(apperr.NotFound, "there is no plot %.60q; %s", name, spelling.Hint(name, []string{"progress", "pareto", "fit", "roc", "precision_recall", "boundary", "gates"}))
	}
	if err != nil {
		return nil, err
	}
	file, err := plot.Render(figure, o.Options)
	return file, invalid(err)
}

func (s *Service) progressFigure(ctx context.Context, j *Job) (plot.Figure, error) {
	stats, err := s.store.Stats(ctx, j.ID, -1, math.MaxInt32)
	figure := plot.Progress{Title: "Progress", XLabel: "epoch", YLabel: "error"}
	for _, stat := range stats {
		figure.Steps = append(figure.Steps, float64(stat.Step))
	}
	add := func(name string, pick func(job.Stat) *float64) {
		values := slices.Repeat([]float64{math.NaN()}, len(stats))
		for i, stat := range stats {
			if v := pick(stat); v != nil {
				values[i] = *v
			}
		}
		figure.Series = append(figure.Series, plot.Series{Name: name, Values: values})
	}
	// The names say how each line stands to the network of the result.
	best, mean := "best so far", "this epoch (the last is kept)"
	switch {
	case j.Kind == KindEvolve:
		figure.XLabel, best, mean = "generation", "best member so far", "mean of the population"
	case orZero(j.Spec.Data.Validation) > 0:
		mean = "this epoch"
	}
	add(best, func(stat job.Stat) *float64 { return stat.BestError })
	add(mean, func(stat job.Stat) *float64 { return stat.MeanError })
	if j.Spec.Data.Target != nil { // on patterns the loss would only repeat the error
		add("training loss", func(stat job.Stat) *float64 { return stat.Loss })
	}
	return figure, err
}

func (s *Service) paretoFigure(ctx context.Context, j *Job, chosen string) (plot.Figure, error) {
	if j.Kind != KindEvolve {
		return nil, invalidf("pareto is a plot of an evolve job, and %s is a %s job; see progress", j.ID, j.Kind)
	}
	front, err := s.frontSoFar(ctx, j)
	figure := plot.Pareto{Title: "Size against error", XLabel: "parameters", YLabel: "error"}
	for _, entry := range front {
		point := plot.Point{X: float64(entry.Parameters), Y: entry.Error}
		figure.Front = append(figure.Front, point)
		if chosen != "" && entry.NetworkID == chosen {
			figure.Chosen = &point
		}
	}
	return figure, err
}

// modelFigure makes a figure of a network on the job's data.
func (s *Service) modelFigure(ctx context.Context, j *Job, o PlotOptions, view func(*modelplot.Plotter, context.Context) (plot.Figure, error)) (figure plot.Figure, err error) {
	p, m, err := s.variant(ctx, j, o.Variant)
	if err != nil {
		return nil, err
	}
	options := modelplot.Options{X: o.X, Y: o.Y, Target: o.Target, Importance: orZero(j.Result).Importance}
	err = s.machine.For(ctx, 1, func(ctx context.Context, _ int) error {
		pt, err := modelplot.New(s.machine.Kernels, p, m, options)
		if err == nil {
			figure, err = view(pt, ctx)
		}
		return err
	})
	return figure, invalid(err)
}
