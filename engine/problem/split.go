package problem

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/check"
)

const (
	defaultShare = 0.15
	// fewestToSplit is the fewest rows of which some are held out unasked.
	fewestToSplit = 15
)

// split settles how o divides rows, and divides them.
func (p *Problem) split(o *Options, target *dataset.Column, rows []int32, rng *rand.Rand) error {
	if err := p.resolveShares(o, len(rows)); err != nil {
		return err
	}
	if err := p.resolveSplitter(o, target, rows); err != nil {
		return err
	}
	// The test rows go first, so that they do not depend on the validation share.
	rest, test := p.splitter.Hold(rng, rows, *o.Test)
	train, validation := p.splitter.Hold(rng, rest, *o.Validation/(1-*o.Test))
	if *o.Test > 0 && len(test) == 0 || *o.Validation > 0 && len(validation) == 0 {
		return fmt.Errorf("there are too few %s to hold some out for validation and test; add more, or set data.validation or data.test to 0",
			splitUnits(o, target))
	}
	p.Train, p.Validation, p.Test = train, validation, test
	if target.Type == dataset.Category {
		p.warnOfRareClasses(target, rows)
	}
	return nil
}

func splitUnits(o *Options, target *dataset.Column) string {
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
	if o.Time == nil {
		o.Time = new("")
		if o.Group == "" {
			o.Time = new(p.inferTime(rows))
		}
	}
	switch {
	case o.Group != "" && *o.Time != "":
		return errors.New("data.group and data.time are two ways to split; give one of them")
	case *o.Time != "":
		return p.splitByTime(o)
	case o.Group != "":
		if err := p.splitByGroup(o); err != nil {
			return err
		}
	}
	if target.Type == dataset.Category {
		p.splitter.Strata = make([]int32, p.table.Rows)
		for _, row := range rows {
			p.splitter.Strata[row] = int32(target.Values[row])
		}
	} else if o.Group == "" {
		const rowsPerBin, mostBins = 10, 20
		p.splitter.Strata = dataset.Quantiles(target.Values, rows, min(len(rows)/rowsPerBin, mostBins))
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
	if column.Holds != dataset.Date && column.Holds != dataset.Number {
		return fmt.Errorf("data.time %q must hold dates or numbers; upload the table with type=%s:date", column.Name, column.Name)
	}
	if column.Missing > 0 {
		p.warnf("%d rows have no %q, and count as the earliest", column.Missing, column.Name)
	}
	o.Time, p.splitter.Times = new(column.Name), column.Values
	return nil
}

// inferTime names a date column that the rows run in order of, if there is one.
func (p *Problem) inferTime(rows []int32) string {
	if len(rows) < fewestToSplit {
		return ""
	}
	for _, column := range p.table.Columns {
		if column.Holds == dataset.Date && inOrder(column.Values, rows) {
			p.warnf(`the rows are in order of %q, so the latest are held out, since neighbouring rows leak; set data.time to "" for a random split`, column.Name)
			return column.Name
		}
	}
	return ""
}

// inOrder reports whether times only rise or only fall over rows, and change often enough to cut.
func inOrder(times []float32, rows []int32) bool {
	var rises, falls bool
	var still int // rows since the last change
	last := float32(math.NaN())
	for _, row := range rows {
		now := times[row]
		still++
		if now > last || now < last {
			rises = rises || now > last
			falls = falls || now < last
			still = 1
		}
		if rises && falls || still > len(rows)/3 {
			return false
		}
		if !math.IsNaN(float64(now)) {
			last = now
		}
	}
	return true
}

func (p *Problem) warnOfRareClasses(target *dataset.Column, rows []int32) {
	count := func(rows []int32) []int {
		counts := make([]int, len(target.Categories))
		for _, row := range rows {
			counts[int(target.Values[row])]++
		}
		return counts
	}
	all, trained := count(rows), count(p.Train)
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
