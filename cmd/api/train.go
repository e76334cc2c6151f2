package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/service"
)

type trainCommand struct {
	Table  string   `arg:"" help:"A file of CSV, Parquet, xlsx or JSON Lines, or - for standard input."`
	Output []string `short:"o" required:"" sep:"none" placeholder:"FILE" help:"Where to write the network. The extension picks the format, such as json, c, go or onnx. Repeats."`

	Target        []string `sep:"none" placeholder:"COLUMN" help:"The column to predict. Repeats."`
	Ignore        []string `sep:"none" placeholder:"COLUMN" help:"A column that is no input. Repeats."`
	Metric        string   `placeholder:"NAME" help:"What to select and train by, such as f1, auc or mae."`
	Positive      string   `placeholder:"LABEL" help:"Of two classes, the one that is looked for."`
	Weight        string   `placeholder:"COLUMN" help:"A column of row weights."`
	Window        *int     `placeholder:"ROWS" help:"Read each row together with those before it, so many in all."`
	Series        string   `placeholder:"COLUMN" help:"With a window: the column that names the recording or device."`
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

	table, err := t.upload(ctx, svc, c)
	if err != nil {
		return err
	}
	c.warn(table.Warnings)
	spec.Data.Dataset = table.ID
	job, err := svc.Submit(ctx, spec, "")
	if err != nil {
		return err
	}
	if job, err = await(ctx, svc, job, table.Warnings, c); err != nil {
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

// spec returns --spec with the other flags laid over it.
func (t *trainCommand) spec() (spec service.Spec, err error) {
	if err := service.Decode([]byte(t.Spec), &spec); err != nil {
		return spec, fmt.Errorf("--spec: %w", err)
	}
	spec.Kind, spec.Seed, spec.Data = cmp.Or(spec.Kind, service.KindEvolve), cmp.Or(t.Seed, spec.Seed), cmp.Or(spec.Data, new(service.Data))
	d := spec.Data
	if d.Dataset != "" {
		return spec, fmt.Errorf("--spec: data.dataset names a table on a server, and this job learns from %s; leave it out", t.Table)
	}
	if t.Target != nil {
		d.Target = t.Target
	}
	d.Ignore = append(d.Ignore, t.Ignore...)
	d.Metric, d.Positive, d.Weight = cmp.Or(t.Metric, d.Metric), cmp.Or(problem.Label(t.Positive), d.Positive), cmp.Or(t.Weight, d.Weight)
	d.Window, d.Series = cmp.Or(t.Window, d.Window), cmp.Or(t.Series, d.Series)
	if t.MaxParameters != nil {
		spec.Evolution = cmp.Or(spec.Evolution, new(breed.Options))
		spec.Evolution.MaxParameters = t.MaxParameters
	}
	if t.Seconds != nil {
		spec.Budget = cmp.Or(spec.Budget, new(service.Budget))
		spec.Budget.Seconds = t.Seconds
	}
	return spec, nil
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

func (t *trainCommand) upload(ctx context.Context, svc *service.Service, c console) (table *service.Dataset, err error) {
	options := t.Read.options()
	options.Types = t.Type
	err = c.readTable(t.Table, func(file io.Reader) (err error) {
		table, err = svc.CreateDataset(ctx, "", file, options)
		return err
	})
	return table, err
}
