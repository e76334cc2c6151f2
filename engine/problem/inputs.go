package problem

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// resolveIgnored spells the columns of data.ignore as the table does.
func (p *Problem) resolveIgnored(o *Options) error {
	o.Ignore = slices.Clone(o.Ignore)
	for i, name := range o.Ignore {
		column, err := p.column("ignore", name)
		if err != nil {
			return err
		}
		if slices.Contains(o.Target, column.Name) {
			return fmt.Errorf("data.ignore names the target %q; take it out of one or the other", column.Name)
		}
		o.Ignore[i] = column.Name
	}
	return nil
}

// excluded returns the names of the columns that o rules out as inputs.
func (o *Options) excluded() map[string]bool {
	excluded := map[string]bool{}
	for _, name := range slices.Concat(o.Ignore, o.Target, []string{o.Group, o.Weight}) {
		excluded[name] = true
	}
	if o.Window != nil {
		excluded[o.Series] = true
	}
	return excluded
}

// candidates returns the columns that a network may read, as o stands.
func (p *Problem) candidates(o *Options) (columns []*dataset.Column) {
	excluded := o.excluded()
	for i := range p.table.Columns {
		if column := &p.table.Columns[i]; !excluded[column.Name] && column.Type != dataset.Ignored {
			columns = append(columns, column)
		}
	}
	return columns
}

// resolveInputs decides which columns a network may read.
func (p *Problem) resolveInputs(o *Options) error {
	p.excluded, p.columns = o.excluded(), p.candidates(o)
	if p.inputs = p.setWindows(dataset.Fit(p.columns, dataset.Standard, p.Train)); len(p.inputs) == 0 {
		return errors.New("no column is left to predict from: all but the target are ignored, or the same in every training row")
	}
	return nil
}

func (p *Problem) warnOfConstantColumns() {
	var constant []string
	fitted := p.inputs
	for _, column := range p.columns {
		if len(fitted) == 0 || fitted[0].Name != column.Name {
			if _, summary := p.summaries[column.Name]; !summary {
				constant = append(constant, column.Name)
			}
			continue
		}
		fitted = fitted[1:]
	}
	if len(constant) > 0 {
		p.warnf("constant in the training rows, and so left out: %s", quoted(constant))
	}
}

// checkInputs checks that inputs that were fitted elsewhere may read p's table.
func (p *Problem) checkInputs(inputs []dataset.Input) error {
	allowed := make(map[string]bool, len(p.columns))
	for _, column := range p.columns {
		allowed[column.Name] = true
	}
	for _, in := range inputs {
		if err := p.checkWindow(&in); err != nil {
			return err
		}
		if allowed[in.Name] {
			continue
		}
		if column, err := p.table.Column(in.Name); err == nil && p.excluded[column.Name] {
			return fmt.Errorf("the network reads column %q, so data cannot name it in target, ignore, group or weight", in.Name)
		}
	}
	return dataset.NewEncoder(inputs).Bind(p.table)
}
