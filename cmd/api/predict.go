package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/netbreed/netbreed/api"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/service"
)

type predictCommand struct {
	Network string `arg:"" help:"A network, as JSON."`
	Table   string `arg:"" help:"A file of CSV, Parquet, xlsx or JSON Lines, or - for standard input."`

	Keep      []string `sep:"none" placeholder:"COLUMN" help:"A column to copy in front of the predictions. Repeats."`
	Threshold *float64 `placeholder:"P" help:"Predict the positive class from this probability up."`
	Interval  *float64 `placeholder:"SHARE" help:"Add an interval that holds this share of true values, such as 0.9."`
	Explain   bool     `help:"Add each column's contribution."`

	Read readFlags `group:"Reading the table" embed:""`
}

// Run is called by kong.
func (p *predictCommand) Run(ctx context.Context, c console) error {
	document, err := os.ReadFile(p.Network)
	if err != nil {
		return err
	}
	network, err := service.ParseNetwork(document)
	if err != nil {
		return fmt.Errorf("%s is not a network in JSON: %w", p.Network, err)
	}
	options := p.Read.options()
	options.Keep = p.Keep
	extras := model.Extras{Threshold: p.Threshold, Interval: p.Interval, Explain: p.Explain}
	return c.readTable(p.Table, func(file io.Reader) error {
		header := true
		return service.PredictOffline(ctx, network, file, options, extras, func(a *service.PredictResponse) error {
			c.warn(a.Warnings)
			defer func() { header = false }()
			return api.WriteCSV(c.out, a, header)
		})
	})
}
