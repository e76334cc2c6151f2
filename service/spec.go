package service

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/spelling"
)

// The limits of a spec.
const (
	// MaxSeed is the largest whole number that every JSON reader keeps exact.
	MaxSeed = 1<<53 - 1
	// MaxSeconds is the longest time budget: a year.
	MaxSeconds = 365 * 24 * 60 * 60
	// MaxName is the most characters in the name of a job or a dataset.
	MaxName = 200
)

// A JobKind is what a job does.
type JobKind string

// The kinds of job.
const (
	KindBackprop  JobKind = "backprop"
	KindModular   JobKind = "modular"
	KindEvolve    JobKind = "evolve"
	KindLandscape JobKind = "landscape"
)

// A Spec says what a job is to do. Only kind and data are needed.
type Spec struct {
	// backprop trains one network, modular trains experts under a gate, evolve
	// breeds networks, and landscape maps an error surface.
	Kind JobKind `json:"kind" binding:"required"`
	// A name of your own for the job.
	Name string `json:"name"`
	// Fixes every random choice: 0 to 2^53-1. By default that of the job that this one warm-starts from, or else random.
	Seed *uint64 `json:"seed" extensions:"x-nullable"`
	// What to learn: a table and its target, or patterns.
	Data *Data `json:"data,omitempty"`
	// The network to start from; in a modular one, each expert.
	Network *fit.Shape `json:"network,omitempty"`
	// How weights are learnt; for evolve, by each member.
	Training *fit.Training `json:"training,omitempty"`
	// The experts and their gate. For modular and evolve.
	Modular *mixture.Options `json:"modular,omitempty"`
	// The genetic algorithm. For evolve.
	Evolution *breed.Options `json:"evolution,omitempty"`
	// The slice of weight space to map. For landscape.
	Landscape *landscape.Options `json:"landscape,omitempty"`
	// What the job may spend.
	Budget *Budget `json:"budget,omitempty"`
}

// Data is a table and its target, or patterns.
type Data struct {
	problem.Options
	// A job whose inputs and targets to use again. A job with many patterns shows its own id here in their place.
	From string `json:"from,omitempty"`
}

// A Budget limits what a job may spend.
type Budget struct {
	// Running time, the final steps included. By default there is no limit.
	Seconds *float64 `json:"seconds" extensions:"x-nullable"`
}

// resolve checks and fills in what needs no data.
func (s *Spec) resolve() error {
	if err := s.validateSections(); err != nil {
		return err
	}
	s.Budget = new(orZero(s.Budget))
	if orZero(s.Seed) > MaxSeed {
		return invalidf("seed must be from 0 to %d; got %d", MaxSeed, *s.Seed)
	}
	if seconds := s.Budget.Seconds; seconds != nil && !(*seconds > 0 && *seconds <= MaxSeconds) {
		return invalidf("budget.seconds must be above 0 and at most %d, or left out for no limit; got %v", MaxSeconds, *seconds)
	}
	return validateName(s.Name)
}

func validateName(name string) error {
	if length := utf8.RuneCountInString(name); length > MaxName {
		return invalidf("name must have at most %d characters; got %d", MaxName, length)
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return invalidf("name must be UTF-8 text on one line; got %q", name)
	}
	return nil
}

// validateSections refuses a section that would have no effect.
func (s *Spec) validateSections() error {
	kinds := []string{string(KindBackprop), string(KindModular), string(KindEvolve), string(KindLandscape)}
	if s.Kind == "" {
		return invalidf("kind is missing; %s", spelling.Hint("", kinds))
	}
	if !slices.Contains(kinds, string(s.Kind)) {
		return invalidf("kind %.60q is not known; %s", s.Kind, spelling.Hint(string(s.Kind), kinds))
	}
	for _, section := range []struct {
		name  string
		given bool
		kinds []JobKind
	}{
		{"training", s.Training != nil, []JobKind{KindBackprop, KindModular, KindEvolve}},
		{"modular", s.Modular != nil, []JobKind{KindModular, KindEvolve}},
		{"evolution", s.Evolution != nil, []JobKind{KindEvolve}},
		{"landscape", s.Landscape != nil, []JobKind{KindLandscape}},
	} {
		if section.given && !slices.Contains(section.kinds, s.Kind) {
			return invalidf("the section %s does not apply to kind %q; leave it out, or use kind %q", section.name, s.Kind, section.kinds[0])
		}
	}
	switch formula := s.Landscape != nil && s.Landscape.Expression != nil; {
	case formula && (s.Data != nil || s.Network != nil):
		return invalidf("landscape.expression takes the place of data and network; leave them out")
	case !formula && s.Data == nil:
		return invalidf(`data is missing; give a table, as in {"dataset":"penguins","target":"species"}, or patterns, as in {"inputs":[[0],[1]],"targets":[[1],[0]]}`)
	}
	return nil
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
