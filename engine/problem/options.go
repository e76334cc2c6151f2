package problem

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/check"
)

// A Task is the kind of prediction that a network makes.
type Task string

// The tasks.
const (
	Classification Task = "classification"
	Regression     Task = "regression"
	Multilabel     Task = "multilabel"
)

// A Split says which rows stay together, where no column does.
type Split string

// The splits besides a random one.
const (
	Blocks Split = "blocks" // stretches of neighbouring rows
	Copies Split = "copies" // rows that are equal in every cell
)

// Outliers says what becomes of a target that lies far from all others.
type Outliers string

// The choices of Outliers.
const (
	Drop Outliers = "drop"
	Keep Outliers = "keep"
)

// Options are the data section of a spec: a table, or patterns.
type Options struct {
	// The id or name of a table; or and, or, xor for the patterns of that gate.
	Dataset string `json:"dataset,omitempty"`
	// The column to predict, or a list of columns that all hold numbers, or all yes or no.
	Target Names `json:"target,omitempty" swaggertype:"string"`
	// classification, regression or multilabel. Text, codes, and up to ten whole numbers that are no count, are taken as classes.
	Task Task `json:"task,omitempty"`
	// What networks are selected by. Classes: brier, log_loss, auc, average_precision, error_rate, f1, balanced_accuracy. Numbers: rmse, mae, rmsle, poisson.
	Metric string `json:"metric,omitempty" enums:"brier,log_loss,auc,average_precision,error_rate,f1,balanced_accuracy,rmse,mae,rmsle,poisson"`
	// A column of row weights, for training and for scores. It is not an input.
	Weight string `json:"weight,omitempty"`
	// Of two classes, the one that is looked for. By default the rarer.
	Positive Label `json:"positive,omitempty"`
	// The targets to learn on a logarithmic scale. By default, those that span many sizes and validate better so.
	Log *[]string `json:"log,omitempty" extensions:"x-nullable"`
	// drop leaves out the few rows whose number is so far from all others that it must be a mistake. Default drop.
	Outliers Outliers `json:"outliers,omitempty"`
	// Columns that the network must not read.
	Ignore []string `json:"ignore,omitempty"`
	// The share of rows for early stopping and model selection. Default 0.15; 0 is allowed.
	Validation *float64 `json:"validation,omitempty" extensions:"x-nullable"`
	// The share of rows held out for the final score alone. Default 0.15; 0 is allowed.
	Test *float64 `json:"test,omitempty" extensions:"x-nullable"`
	// A column whose equal values stay on one side of every split. It is not an input.
	Group string `json:"group,omitempty"`
	// A date or number column: the latest rows test, and those before them validate.
	// Without time, group or split, the rows' own layout chooses among them. "" splits at random.
	Time *string `json:"time,omitempty" extensions:"x-nullable"`
	// blocks keeps neighbouring rows on one side of every split, and copies keeps equal rows so.
	Split Split `json:"split,omitempty"`
	// Reads each row together with those before it, so many in all: every number gains its mean, deviation, min, max, change and step.
	Window *int `json:"window,omitempty" extensions:"x-nullable"`
	// A column that names the recording, device or shop. A window never crosses from one to another, and under a window it is not an input.
	Series string `json:"series,omitempty"`
	// Patterns: one list of inputs for each, used exactly as given.
	Inputs [][]float32 `json:"inputs,omitempty"`
	// Patterns: one list of targets for each.
	Targets [][]float32 `json:"targets,omitempty"`
}

// Patterns returns the patterns that o lists or names. If o names a table instead, ok is false.
func (o *Options) Patterns() (patterns dataset.Patterns, ok bool, err error) {
	listed := o.Inputs != nil || o.Targets != nil
	patterns, gate := dataset.Gate(o.Dataset)
	switch {
	case listed && o.Dataset != "":
		return patterns, false, errors.New("data has both a dataset and patterns; give dataset, or inputs and targets")
	case !listed && o.Dataset == "":
		return patterns, false, errors.New("data needs a dataset and its target, or patterns as inputs and targets")
	case !listed && !gate:
		return patterns, false, nil
	}
	if field := o.tableField(); field != "" {
		return patterns, false, fmt.Errorf("data.%s is for tables, and patterns are used exactly as given; leave it out", field)
	}
	if listed {
		patterns, err = dataset.NewPatterns(o.Inputs, o.Targets)
	}
	return patterns, err == nil, err
}

// tableField names a field that is set and means nothing for patterns, if there is one.
func (o *Options) tableField() string {
	switch {
	case len(o.Target) > 0:
		return "target"
	case o.Task != "":
		return "task"
	case len(o.Ignore) > 0:
		return "ignore"
	case o.Validation != nil && *o.Validation != 0:
		return "validation"
	case o.Test != nil && *o.Test != 0:
		return "test"
	case o.Group != "":
		return "group"
	case o.Time != nil && *o.Time != "":
		return "time"
	case o.Split != "":
		return "split"
	case o.Window != nil:
		return "window"
	case o.Series != "":
		return "series"
	case o.Metric != "":
		return "metric"
	case o.Weight != "":
		return "weight"
	case o.Positive != "":
		return "positive"
	case o.Log != nil:
		return "log"
	case o.Outliers != "":
		return "outliers"
	}
	return ""
}

func (o *Options) infersSplit() bool { return o.Time == nil && o.Group == "" && o.Split == "" }

// A Label names a class. In JSON, one that is a number, true or false needs no quotes.
type Label string

// UnmarshalJSON reads a string, or the text of a number or a boolean.
func (l *Label) UnmarshalJSON(data []byte) error {
	if data[0] == '[' || data[0] == '{' {
		return errors.New("data.positive must be the label of one class")
	}
	if json.Unmarshal(data, (*string)(l)) != nil {
		*l = Label(data)
	}
	return nil
}

// Names are column names. In JSON, a single one needs no list around it.
type Names []string

// MarshalJSON writes one name as a string, and others as a list.
func (n Names) MarshalJSON() ([]byte, error) {
	if len(n) == 1 {
		return json.Marshal(n[0])
	}
	return json.Marshal([]string(n))
}

// UnmarshalJSON reads a name or a list of names.
func (n *Names) UnmarshalJSON(data []byte) error {
	if (*check.Names)(n).UnmarshalJSON(data) != nil {
		return errors.New("data.target must be a column's name in quotes, or a list of them")
	}
	return nil
}
