package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

// MaxClasses is the most classes that a target may have.
const MaxClasses = 4096

// resolveTargets decides o's targets and task, and returns the rows that can be learnt from.
func (p *Problem) resolveTargets(o *Options) (targets []*dataset.Column, rows []int32, err error) {
	if targets, err = p.findTargets(o); err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(p.resolveIgnored(o), p.resolveTask(o, targets)); err != nil {
		return nil, nil, err
	}
	var cells [][]float32
	for _, target := range targets {
		cells = append(cells, target.Values)
	}
	rows = dataset.KnownRows(cells...)
	if left := p.table.Rows - len(rows); left > 0 {
		p.warnf("%d of %d rows have no value for the target and are left out", left, p.table.Rows)
	}
	if rows, err = p.resolveWeights(o, rows); err != nil {
		return nil, nil, err
	}
	if o.Outliers != "" && o.Outliers != Drop && o.Outliers != Keep {
		return nil, nil, fmt.Errorf("data.outliers must be drop or keep; got %.60q", o.Outliers)
	}
	for _, target := range targets {
		if o.Task == Regression && o.Outliers != Keep {
			rows = p.dropOutliers(o, target, rows)
		}
		if !slices.ContainsFunc(rows, func(row int32) bool { return target.Values[row] != target.Values[rows[0]] }) {
			return nil, nil, fmt.Errorf("data.target %q has fewer than two different values, so there is nothing to learn; choose another column", target.Name)
		}
	}
	return targets, rows, p.resolveMetric(o, targets, rows)
}

// resolveTask checks the targets against o's task, and turns those of classes into categories.
func (p *Problem) resolveTask(o *Options, targets []*dataset.Column) (err error) {
	if o.Task == "" {
		o.Task = p.inferTask(o, targets)
	}
	for _, target := range targets {
		switch {
		case o.Task == Regression:
			err = checkNumbers(target, len(targets))
		case o.Task != Classification && o.Task != Multilabel:
			err = fmt.Errorf("data.task must be classification, regression or multilabel; got %q", o.Task)
		case o.Task == Classification && len(targets) > 1:
			err = errors.New("data.target may list several columns only for regression or multilabel; run one job for each column of classes")
		case o.Task == Multilabel && len(targets) == 1:
			err = errors.New("data.task multilabel is for several targets; for one, use classification")
		default:
			err = p.takeAsClasses(target)
		}
		if err == nil && o.Task == Multilabel && len(target.Categories) != 2 {
			err = fmt.Errorf("data.task is multilabel, so each target needs two values, for no and yes; %q has %d", target.Name, len(target.Categories))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Problem) findTargets(o *Options) ([]*dataset.Column, error) {
	if len(o.Target) == 0 {
		var names []string
		for _, column := range p.table.Columns {
			names = append(names, column.Name)
		}
		return nil, fmt.Errorf("data.target must name the column to predict: one of %s", quoted(names))
	}
	var targets []*dataset.Column
	var names Names
	for _, name := range o.Target {
		target, err := p.column("target", name)
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(targets, target):
			return nil, fmt.Errorf("data.target names %q twice; name it once", target.Name)
		case target.Values == nil:
			return nil, fmt.Errorf("data.target %q was ignored on upload (%s); choose another column, or upload with type=%s:category",
				target.Name, target.Reason, target.Name)
		case target.Type == dataset.Ignored:
			target.Type = target.Holds
		}
		targets = append(targets, target)
		names = append(names, target.Name)
	}
	o.Target = names
	return targets, nil
}

// takeAsClasses turns target, in p's own copy of the table, into a category.
func (p *Problem) takeAsClasses(target *dataset.Column) error {
	classes, err := target.AsCategory()
	if err != nil {
		return fmt.Errorf("data.target: %w", err)
	}
	if len(classes.Categories) > MaxClasses {
		return fmt.Errorf("data.target %q has %d classes, and the limit is %d; choose another column, or regression if it holds numbers",
			target.Name, len(classes.Categories), MaxClasses)
	}
	*target = *classes
	for _, label := range target.Categories {
		if slices.Contains([]string{"na", "n/a", "nan", "null", "?"}, strings.ToLower(label)) {
			p.warnf("target %q has a class %q; if that marks a missing value, upload the table with missing=%s", target.Name, label, label)
		}
	}
	return nil
}

func checkNumbers(target *dataset.Column, targets int) error {
	switch {
	case target.Type == dataset.Number, target.Type == dataset.Time:
		return nil
	case target.Type == dataset.Date:
		return fmt.Errorf("data.target %q holds dates; predict a number, such as the days that something takes", target.Name)
	case targets > 1:
		return fmt.Errorf("data.target lists several columns, which must all hold numbers or all yes or no, but %q holds classes; run a job of its own for it", target.Name)
	}
	return fmt.Errorf("data.task is regression, but target %q holds text such as %s; use classification, or upload with missing= for marks that are not numbers",
		target.Name, quoted(target.Categories[:min(len(target.Categories), 3)]))
}

// adoptOutputs returns m's outputs under the names of p's targets.
func (p *Problem) adoptOutputs(m *model.Model) ([]dataset.Output, error) {
	switch {
	case len(m.Outputs) != len(p.Outputs):
		return nil, fmt.Errorf("the network predicts %d columns, but data.target names %d", len(m.Outputs), len(p.Outputs))
	case len(m.Classes()) > 0 && p.Classes() == 0:
		return nil, errors.New(`the network predicts classes; set data.task to "classification"`)
	case m.Numeric() && !p.Outputs[0].Numeric():
		return nil, errors.New(`the network predicts numbers; set data.task to "regression"`)
	case len(m.Outputs[0].Labels) > 0 && !p.Multilabel():
		return nil, errors.New(`the network predicts yes-or-no labels; set data.task to "multilabel"`)
	}
	for _, class := range p.Outputs[0].Classes {
		if !slices.Contains(m.Classes(), class) {
			return nil, fmt.Errorf("the network has no output for class %q of data.target; train a new network for this table", class)
		}
	}
	outputs := slices.Clone(m.Outputs)
	for i := range outputs {
		at := slices.IndexFunc(p.Outputs, func(o dataset.Output) bool { return o.Name == outputs[i].Name })
		if at >= 0 && at != i {
			return nil, fmt.Errorf("the network predicts %q as target %d; list data.target in the order of its outputs", outputs[i].Name, i+1)
		}
		outputs[i].Name = p.Outputs[i].Name
	}
	return outputs, nil
}

func (p *Problem) resolvePositive(o *Options, target *dataset.Column, output *dataset.Output) error {
	switch two := len(output.Classes) == 2; {
	case !two && o.Positive != "":
		return fmt.Errorf("data.positive is for a target of two classes, which %q is not; leave it out", target.Name)
	case two && o.Positive == "":
		o.Positive = Label(output.Classes[p.rarer(target)])
	case two && !slices.Contains(output.Classes, string(o.Positive)):
		return fmt.Errorf("data.positive %.80q is not a class of %q; use one of %s", o.Positive, target.Name, quoted(output.Classes))
	}
	output.Positive = string(o.Positive)
	return nil
}

// resolveWeights returns those of rows that have some weight.
func (p *Problem) resolveWeights(o *Options, rows []int32) ([]int32, error) {
	if o.Weight == "" {
		return rows, nil
	}
	column, err := p.column("weight", o.Weight)
	if err != nil {
		return nil, err
	}
	if o.Weight = column.Name; slices.Contains(o.Target, column.Name) {
		return nil, fmt.Errorf("data.weight %q is the target; name another column", column.Name)
	}
	p.weights, rows, err = dataset.Weigh(column, rows)
	return rows, err
}
