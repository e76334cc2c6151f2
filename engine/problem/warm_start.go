package problem

import (
	"cmp"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

// A WarmStart is a trained network to fine-tune, and what is known of its training.
type WarmStart struct {
	Model *model.Model
	// Options are those of the job that trained it, as resolved; zero if they are not known.
	Options Options
	// Problem is that job's; nil if it cannot be rebuilt.
	Problem *Problem
	// Refitted says that it was also trained on the validation rows. After a time split, any network learns from every row.
	Refitted bool
}

func (s *WarmStart) reads(column string) bool {
	return s != nil && slices.ContainsFunc(s.Model.Inputs, func(in dataset.Input) bool { return in.Name == column })
}

// labels returns the categories of each column of the table that the network learnt from.
func (s *WarmStart) labels() map[string][]string {
	labels := map[string][]string{}
	if s.Problem != nil {
		for _, column := range s.Problem.table.Columns {
			labels[column.Name] = column.Categories
		}
	}
	return labels
}

// inheritOptions fills in what o leaves open from the network and its job, as far as t has the columns.
func (s *WarmStart) inheritOptions(o *Options, t *dataset.Table) {
	has := func(name string) bool { _, err := t.Column(name); return name == "" || err == nil }
	outputs, before := s.Model.Outputs, &s.Options
	if len(o.Target) == 0 {
		for _, output := range outputs {
			o.Target = append(o.Target, output.Name)
		}
	}
	switch {
	case s.Model.Numeric():
		o.Task = cmp.Or(o.Task, Regression)
		o.Log = cmp.Or(o.Log, &[]string{})
		for i, output := range outputs {
			if output.Unit > 0 && i < len(o.Target) && o.Task == Regression && !slices.Contains(*o.Log, o.Target[i]) {
				o.Log = new(append(slices.Clip(*o.Log), o.Target[i]))
			}
		}
	case len(s.Model.Classes()) > 0:
		o.Task = cmp.Or(o.Task, Classification)
	default:
		o.Task = cmp.Or(o.Task, Multilabel)
	}
	if o.Task == before.Task {
		o.Metric, o.Outliers = cmp.Or(o.Metric, before.Metric), cmp.Or(o.Outliers, before.Outliers)
	}
	if o.Weight == "" && has(before.Weight) {
		o.Weight = before.Weight
	}
	if o.infersSplit() && before.Time != nil && has(*before.Time) && has(before.Group) {
		o.Time, o.Group, o.Split = before.Time, before.Group, before.Split
		if o.Ignore == nil {
			o.Ignore = slices.DeleteFunc(slices.Clone(before.Ignore), func(name string) bool { return !has(name) || slices.Contains(o.Target, name) })
		}
	}
}
