package service

import (
	"context"

	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/plot"
)

// Landscape returns the grid of a landscape job that has ended.
func (s *Service) Landscape(ctx context.Context, id string) (*landscape.Grid, error) {
	stored, err := s.Artifact(ctx, id)
	if err != nil {
		return nil, err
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
