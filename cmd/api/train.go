package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/service"
)

type trainCommand struct {
	Table  string   `arg:"" help:"A file of CSV, Parquet, xlsx or JSON Lines, or - for standard input."`
	Output []string `short:"o" required:"" sep:"none" placeholder:"FILE" help:"Where to write the network. The extension picks the format, such as json, c, go or onnx. Repeats."`

	Target        []string `sep:"none" placeholder:"COLUMN" help:"The column to predict. Repeats."`
	Metric        *string  `placeholder:"NAME" help:"What to select and train by, such as f1, auc or mae."`
	Window        *int     `placeholder:"ROWS" help:"Read each row together with those before it, so many in all."`
	Series        *string  `placeholder:"COLUMN" help:"With a window: the column that names the recording or device."`
	MaxParameters *int     `placeholder:"N" help:"The largest that the network may be."`
	Seconds       *float64 `placeholder:"N" help:"The time budget."`
	Seed          *uint64  `placeholder:"N" help:"Settles every random choice."`
	Spec          string   `default:"{}" placeholder:"JSON" help:"A job's spec, which the flags above add to. Its kind is evolve by default."`

	Prefix    string `placeholder:"NAME" help:"Names C's function, or Go's package."`
	Precision string `placeholder:"NAME" help:"For C: how the layers compute, as in ?precision=."`

	Type []string  `group:"Reading the table" sep:"none" placeholder:"COLUMN:TYPE" help:"Sets a column's type. Repeats."`
	Read readFlags `group:"Reading the table" embed:""`
}

// Run is called by kong. It runs one job on a service of its own, in a temporary folder.
func (t *trainCommand) Run(ctx context.Context, c console) (err error) {
	spec, err := t.spec()
	if err != nil {
		return err
	}
	for _, path := range t.Output {
		if err := t.checkOutput(path); err != nil {
			return fmt.Errorf("-o %s: %w", path, err)
		}
	}
	folder, err := os.MkdirTemp("", "netbreed-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	workers := runtime.GOMAXPROCS(0)
	spareThread(workers)
	lasting := context.WithoutCancel(ctx) // an interrupted job still has its best network written
	svc, err := service.Open(lasting, service.Config{DB: filepath.Join(folder, "netbreed.db"), Workers: workers})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, svc.Close()) }()

	if spec.Data.Dataset, err = t.upload(ctx, svc, c); err != nil {
		return err
	}
	job, err := svc.Submit(ctx, spec, "")
	if err != nil {
		return err
	}
	if job, err = await(ctx, svc, job, c); err != nil {
		return err
	}
	for _, path := range t.Output {
		file, err := svc.ExportNetwork(lasting, job.Result.Network, t.exportOptions(path))
		if err == nil {
			err = os.WriteFile(path, file, 0o666)
		}
		if err != nil {
			return fmt.Errorf("-o %s: %w", path, err)
		}
	}
	fmt.Fprintf(c.err, "Wrote %s: %d parameters, from seed %d in %.1f s.\n%s\n",
		strings.Join(t.Output, ", "), job.Result.Parameters, *job.Spec.Seed, job.Result.Seconds, job.Result.Verdict)
	return nil
}

// spec returns --spec with the other flags laid over it, read as the body of a request is.
func (t *trainCommand) spec() (spec service.Spec, err error) {
	if err := service.Decode([]byte(t.Spec), &spec); err != nil {
		return spec, fmt.Errorf("--spec: %w", err)
	}
	type section = map[string]any
	flags := section{"kind": service.KindEvolve, "data": section{}}
	if spec.Kind != "" {
		delete(flags, "kind")
	}
	set := func(given bool, name, field string, value any) {
		if given && flags[name] == nil {
			flags[name] = section{}
		}
		if given {
			flags[name].(section)[field] = value
		}
	}
	set(t.Target != nil, "data", "target", t.Target)
	set(t.Metric != nil, "data", "metric", t.Metric)
	set(t.Window != nil, "data", "window", t.Window)
	set(t.Series != nil, "data", "series", t.Series)
	set(t.MaxParameters != nil, "evolution", "max_parameters", t.MaxParameters)
	set(t.Seconds != nil, "budget", "seconds", t.Seconds)
	if t.Seed != nil {
		spec.Seed = t.Seed
	}
	overlay, err := json.Marshal(flags)
	if err != nil {
		return spec, err
	}
	decoder := json.NewDecoder(bytes.NewReader(overlay))
	decoder.DisallowUnknownFields()
	return spec, decoder.Decode(&spec)
}

func (t *trainCommand) exportOptions(path string) export.Options {
	o := export.Options{Format: export.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))}
	switch o.Format {
	case export.C, "h":
		o.Prefix, o.Precision = t.Prefix, export.Precision(t.Precision)
	case export.Go:
		o.Prefix = t.Prefix
	}
	return o
}

// checkOutput finds, before any time is spent, what would keep the network from being written.
func (t *trainCommand) checkOutput(path string) error {
	if o := t.exportOptions(path); o.Format != service.JSON {
		if err := o.Validate(); err != nil {
			return err
		}
	}
	table, _ := os.Stat(t.Table) // reading it reports any fault
	existing, _ := os.Stat(path)
	if os.SameFile(table, existing) {
		return errors.New("this is the table; name another file")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if file.Close(); existing == nil {
		return os.Remove(path)
	}
	return nil
}

func (t *trainCommand) upload(ctx context.Context, svc *service.Service, c console) (id string, err error) {
	options := t.Read.options()
	options.Types = t.Type
	err = c.readTable(t.Table, func(file io.Reader) error {
		table, err := svc.CreateDataset(ctx, "", file, options)
		if err == nil {
			id = table.ID
			c.warn(table.Warnings)
		}
		return err
	})
	return id, err
}

// await returns a job once it has ended with a network. If ctx ends first, the job is cancelled.
func await(ctx context.Context, svc *service.Service, job *service.Job, c console) (_ *service.Job, err error) {
	c.warn(job.Warnings)
	shown, bar := len(job.Warnings), newProgress(c.err)
	id := job.ID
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
	c.warn(job.Warnings[shown:])
	switch {
	case job.Error != nil:
		return nil, errors.New(*job.Error)
	case job.Result == nil || job.Result.Network == "":
		return nil, errors.New("the job ended before it had a network")
	}
	return job, nil
}
