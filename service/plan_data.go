package service

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/service/worker"
)

// MaxShownValues is the most inputs and targets that a job's spec shows. More
// are stored beside the spec, so that the job stays cheap to poll and list.
const MaxShownValues = 2048

// planData resolves the data section into p's problem. Start is nil without network.from.
func (s *Service) planData(ctx context.Context, p *plan, start *problem.WarmStart) error {
	data := *p.Spec.Data
	p.Spec.Data = &data
	patterns, ok, err := s.patterns(ctx, &data)
	if err != nil {
		return err
	}
	if ok {
		p.Problem = problem.FromPatterns(patterns)
		return nil
	}
	table, id, err := s.table(ctx, data.Dataset)
	if err != nil {
		return fieldError("data.dataset", err)
	}
	data.Dataset = id
	if id != Penguins {
		p.Dataset = id
	}
	if p.Spec.Kind == KindLandscape { // nothing is learnt, so no rows need be held out
		data.Validation, data.Test = cmp.Or(data.Validation, new(0.0)), cmp.Or(data.Test, new(0.0))
	}
	if need := data.SummaryMemory(table); need > s.memory.Size() { // planning computes them
		return worker.ErrMemory(need, s.memory.Size())
	}
	if p.Problem, err = problem.Continue(table, &data.Options, *p.Spec.Seed, start); err != nil {
		return invalid(err)
	}
	p.Warnings = slices.Concat(table.Warnings, p.Problem.Warnings)
	return nil
}

// patterns returns the patterns that data lists or names, and lists those of
// data.From in its place. If data names a table, ok is false.
func (s *Service) patterns(ctx context.Context, data *Data) (patterns dataset.Patterns, ok bool, err error) {
	if data.From != "" {
		if data.Dataset != "" || data.Inputs != nil || data.Targets != nil {
			return patterns, false, invalidf("data.from takes the place of dataset, inputs and targets; leave them out")
		}
		packed, err := s.store.JobPatterns(ctx, data.From)
		if err != nil {
			return patterns, false, fieldError("data.from", err)
		}
		if packed == nil {
			return patterns, false, invalidf("data.from: the spec of job %s shows all its data; copy its data section", data.From)
		}
		data.Inputs, packed = unpackMatrix(packed)
		data.Targets, _ = unpackMatrix(packed)
		data.From = ""
	}
	patterns, ok, err = data.Patterns()
	return patterns, ok, invalid(err)
}

// stored returns the spec to keep for the job with the given id, and the
// patterns to keep beside it, if they are too many to show.
func (p *plan) stored(id string) (Spec, []byte) {
	spec, data := p.Spec, orZero(p.Spec.Data)
	if len(data.Inputs) == 0 || len(data.Inputs)*(len(data.Inputs[0])+len(data.Targets[0])) <= MaxShownValues {
		return spec, nil
	}
	spec.Data = &Data{From: id}
	return spec, packMatrix(packMatrix(nil, data.Inputs), data.Targets)
}

// packMatrix appends the height, the width and the values of rows, as 32-bit words.
func packMatrix(b []byte, rows [][]float32) []byte {
	b = slices.Grow(b, 8+4*len(rows)*len(rows[0]))
	b = binary.LittleEndian.AppendUint32(b, uint32(len(rows)))
	b = binary.LittleEndian.AppendUint32(b, uint32(len(rows[0])))
	for _, row := range rows {
		for _, value := range row {
			b = binary.LittleEndian.AppendUint32(b, math.Float32bits(value))
		}
	}
	return b
}

func unpackMatrix(b []byte) (rows [][]float32, rest []byte) {
	height, width := int(binary.LittleEndian.Uint32(b)), int(binary.LittleEndian.Uint32(b[4:]))
	values := make([]float32, height*width)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(b[8+4*i:]))
	}
	return slices.Collect(slices.Chunk(values, width)), b[8+4*len(values):]
}
