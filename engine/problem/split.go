package problem

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem/internal/layout"
	"github.com/netbreed/netbreed/internal/check"
)

const (
	defaultShare = 0.15
	// fewestToSplit is the fewest rows of which some are held out unasked.
	fewestToSplit = 15
)

// split decides how o divides rows, and divides them.
func (p *Problem) split(o *Options, target *dataset.Column, rows []int32, rng *rand.Rand) error {
	if err := p.resolveShares(o, len(rows)); err != nil {
		return err
	}
	if err := p.resolveSplitter(o, target, rows); err != nil {
		return err
	}
	train, validation, test := p.divide(o, rows, rng)
	if *o.Test > 0 && len(test) == 0 || *o.Validation > 0 && len(validation) == 0 {
		return fmt.Errorf("there are too few %s to hold some out for validation and test; add more, or set data.validation or data.test to 0",
			unitsOfSplit(o, target))
	}
	p.Train, p.Validation, p.Test = train, validation, test
	if p.start != nil {
		p.keepTestUnseen(o, rows, rng)
	}
	if target.Type == dataset.Category {
		p.warnOfRareClasses(target, rows)
	}
	return nil
}

func (p *Problem) divide(o *Options, rows []int32, rng *rand.Rand) (train, validation, test []int32) {
	splitter := p.splitter
	if p.copies != nil {
		splitter.Groups = p.copies
	}
	// The test rows go first, so that they do not depend on the validation share.
	rest, test := splitter.Hold(rng, rows, *o.Test)
	train, validation = p.splitter.Hold(rng, rest, *o.Validation/(1-*o.Test))
	return train, validation, test
}

func unitsOfSplit(o *Options, target *dataset.Column) string {
	switch {
	case o.Group != "":
		return fmt.Sprintf("groups in %q", o.Group)
	case *o.Time != "":
		return fmt.Sprintf("different times in %q", *o.Time)
	case target.Type == dataset.Category:
		return fmt.Sprintf("rows in each class of %q", target.Name)
	}
	return "rows"
}

func (p *Problem) resolveShares(o *Options, rows int) error {
	share := defaultShare
	if rows < fewestToSplit {
		share = 0
		if o.Test == nil {
			p.warnf("%d rows are too few to keep any for a test, so the scores say little about new rows", rows)
		}
	}
	switch validation, test := check.Default(&o.Validation, share), check.Default(&o.Test, share); {
	case !(validation >= 0 && validation < 1):
		return fmt.Errorf("data.validation must be a share from 0 to below 1; got %g", validation)
	case !(test >= 0 && test < 1):
		return fmt.Errorf("data.test must be a share from 0 to below 1; got %g", test)
	case validation+test >= 1:
		return fmt.Errorf("data.validation (%g) and data.test (%g) leave no rows to train on; together they must stay below 1", validation, test)
	}
	return nil
}

func (p *Problem) resolveSplitter(o *Options, target *dataset.Column, rows []int32) error {
	t := p.layoutOf(o, target, rows)
	if o.infersSplit() && len(rows) >= fewestToSplit {
		p.inferSplit(o, t)
	}
	switch time := check.Default(&o.Time, ""); {
	case o.Group != "" && time != "", o.Split != "" && o.Group+time != "":
		return errors.New("data.group, data.time and data.split are different ways to split; give one of them")
	case time != "":
		return p.splitByTime(o)
	case o.Group != "":
		if err := p.splitByGroup(o); err != nil {
			return err
		}
	case o.Split == Blocks:
		p.splitter.Groups = layout.Blocks(t)
	case o.Split == Copies:
		copies := layout.FindCopies(t)
		if p.copies = copies.Groups; copies.Share >= manyCopies {
			p.splitter.Groups = copies.Groups
		}
	case o.Split != "":
		return fmt.Errorf("data.split must be blocks or copies; got %.60q", o.Split)
	}
	// A group's rows share a class often enough, but hardly a quantile.
	if target.Type == dataset.Category || o.Group == "" && o.Split != Blocks {
		p.splitter.Strata = t.Strata
	}
	return nil
}

func (p *Problem) splitByGroup(o *Options) error {
	column, err := p.column("group", o.Group)
	if err != nil {
		return err
	}
	if slices.Contains(o.Target, column.Name) {
		return fmt.Errorf("data.group %q is the target; name the column that says which rows belong together", column.Name)
	}
	groups, err := column.AsCategory()
	if err != nil {
		return fmt.Errorf("data.group: %w", err)
	}
	o.Group, p.splitter.Groups = column.Name, groups.Values
	return nil
}

func (p *Problem) splitByTime(o *Options) error {
	column, err := p.column("time", *o.Time)
	if err != nil {
		return err
	}
	if column.Holds == dataset.Category || column.Values == nil {
		return fmt.Errorf("data.time %q must hold dates or numbers; upload the table with type=%s:date", column.Name, column.Name)
	}
	if column.Missing > 0 {
		p.warnf("%d rows have no %q, and count as the earliest", column.Missing, column.Name)
	}
	o.Time, p.splitter.Times = new(column.Name), column.Values
	return nil
}

func (p *Problem) warnOfRareClasses(target *dataset.Column, rows []int32) {
	all, trained := countClasses(target, rows), countClasses(target, p.Train)
	var lone, untrained []string
	for class, label := range target.Categories {
		if trained[class] == 0 {
			untrained = append(untrained, label)
		} else if all[class] == 1 {
			lone = append(lone, label)
		}
	}
	if len(lone) > 0 {
		p.warnf("a class with only one row goes to training, and cannot be tested: %s", quoted(lone))
	}
	if len(untrained) > 0 {
		p.warnf("the split leaves no training row of class %s", quoted(untrained))
	}
}
