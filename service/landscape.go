package service

import (
	"context"

	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/plot"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// Landscape returns the grid of a landscape job that has ended.
func (s *Service) Landscape(ctx context.Context, id string) (*landscape.Grid, error) {
	record, err := s.store.Job(ctx, id)
	if err != nil {
		return nil, err
	}
	if !record.Status.Final() {
		return nil, apperr.Errorf(apperr.Conflict, "job %s is %s; ask again when it has ended", id, record.Status)
	}
	stored, err := s.store.Blob(ctx, id, store.Artifact)
	if err != nil {
		return nil, err
	}
	if stored == nil {
		return nil, apperr.Errorf(apperr.NotFound, "job %s has no landscape; only a landscape job that succeeds makes one", id)
	}
	grid := new(landscape.Grid)
	return grid, grid.UnmarshalBinary(stored)
}

// PlotLandscape draws a job's landscape: a curve, or else a contour map or a surface.
func (s *Service) PlotLandscape(ctx context.Context, id string, surface bool, o plot.Options) ([]byte, error) {
	grid, err := s.Landscape(ctx, id)
	if err != nil {
		return nil, err
	}
	figure := plot.Landscape{
		Title:   "Error landscape",
		X:       plot.Axis{Label: grid.XLabel, Values: grid.X},
		Y:       plot.Axis{Label: grid.YLabel, Values: grid.Y},
		ZLabel:  "error",
		Z:       grid.Errors,
		Search:  plotPoints(grid.Search...),
		Descent: plotPoints(grid.Descent...),
		Surface: surface,
	}
	if grid.Minimum != nil {
		figure.Minimum = &plotPoints(*grid.Minimum)[0]
	}
	return plot.Render(figure, o)
}

func plotPoints(points ...landscape.Point) []plot.Point {
	converted := make([]plot.Point, len(points))
	for i, p := range points {
		converted[i] = plot.Point{X: p.X, Y: p.Y, Z: p.Error}
	}
	return converted
}
