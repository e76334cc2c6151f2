// Package job defines the resumable loop that every kind of work follows:
// step, checkpoint, and at the end an outcome.
package job

import (
	"context"
	"errors"
	"math"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
)

// A Run is work that advances in steps and can be put down between any two.
// A run restored from a checkpoint takes the steps that an unbroken one would.
type Run interface {
	// Step does a short stretch of work: some epochs, or one generation. A
	// deadline on ctx is the time budget, which the run may plan by. After an
	// error the run cannot go on, but Best and Outcome still give its best so far.
	//
	// The budget leaves out the time that other jobs hold the slots, so the
	// deadline recedes: read it afresh each time. For the same reason, a run uses
	// compute.Stopwatch and compute.WithTimeout, not time.Since and context.WithTimeout.
	Step(ctx context.Context) (Report, error)
	// Checkpoint returns the state after the last whole step.
	Checkpoint() ([]byte, error)
	// Restore puts a new run into the state of a checkpoint, or returns [ErrOldCheckpoint].
	Restore(checkpoint []byte) error
	// Best returns the best network so far, or nil.
	Best() *model.Model
	// Outcome scores the best network so far. It is quick, and valid at any point.
	Outcome(ctx context.Context) (*Outcome, error)
}

// ErrOldCheckpoint says that a checkpoint is of a form that this version cannot
// go on from. The job then starts again from its spec.
var ErrOldCheckpoint = errors.New("the checkpoint is from an earlier version")

// A MultiObjective run trades size against error, and can show its front as it goes.
type MultiObjective interface {
	Run
	// TradeOffs returns the front so far, smallest first. Only the parameters and errors are read.
	TradeOffs() []Entry
}

// Complete steps run to its end.
func Complete(ctx context.Context, run Run) (*Outcome, error) {
	for {
		report, err := run.Step(ctx)
		if err != nil {
			return nil, err
		}
		if report.Done {
			return run.Outcome(ctx)
		}
	}
}

// A Report is what one step did.
type Report struct {
	Progress    Progress
	Stats       []Stat
	Members     []Member     // the generation that this step completed, if any
	Champion    *model.Model // set when one of Members is the best ever
	RowsTrained int64        // since the start of the run
	Done        bool
}

// Progress says how far a job has come.
type Progress struct {
	// What the job is doing, if it has several stages.
	Stage string `json:"stage"`
	// Epochs, generations or grid rows done.
	Step int `json:"step"`
	// The most there will be.
	Steps int `json:"steps"`
	// The lowest error so far.
	BestError *float64 `json:"best_error" extensions:"x-nullable"`
	// The running time so far.
	Seconds float64 `json:"seconds"`
}

// A Stat describes one generation or epoch. An error that is undefined is nil.
type Stat struct {
	// The generation or epoch.
	Step int `json:"step"`
	// The lowest error so far: on validation rows, where there are any.
	BestError *float64 `json:"best_error" extensions:"x-nullable"`
	// The population's mean error, or this epoch's error.
	MeanError *float64 `json:"mean_error" extensions:"x-nullable"`
	// This epoch's mean training loss.
	Loss *float64 `json:"loss,omitempty"`
	// The size of the best member.
	Parameters int `json:"parameters,omitempty"`
}

// A Member describes one network of a generation.
type Member struct {
	// Its place in the generation.
	Member int `json:"member"`
	// The members of the generation before that it comes from.
	Parents []int `json:"parents"`
	// Its hidden widths; of the first expert, if it has several.
	Hidden []int `json:"hidden"`
	// How many experts it has, if it is modular.
	Experts    int `json:"experts,omitempty"`
	Parameters int `json:"parameters"`
	// Its error; null if it diverged, or the budget left no time for it.
	Error *float64 `json:"error" extensions:"x-nullable"`
	// Higher is fitter.
	Fitness float64 `json:"fitness"`
	// How it was trained, where that was bred.
	Hyperparameters *Hyperparameters `json:"recipe,omitempty"`
	// Whether it was the best ever at its time, so that its weights are kept.
	Champion bool `json:"champion,omitempty"`
}

// An Outcome is what a run leaves behind.
type Outcome struct {
	Model    *model.Model // nil if there is no network
	Summary  Summary
	Warnings []string
	Front    []Entry // smallest first, none dominated; Model may be one of them, by pointer
	Artifact []byte  // what the run made besides networks
}

// A Summary is the figures of an outcome.
type Summary struct {
	// What ended the run.
	StoppedBy Reason `json:"stopped_by"`
	// Rows passed forward and backward, over all members.
	RowsTrained int64 `json:"rows_trained"`
	problem.Assessment
	// How a modular network divides the training rows.
	Experts []Expert `json:"experts,omitempty"`
	// The mean of each row's highest gate.
	MeanTopGate float64 `json:"mean_top_gate,omitempty"`
	// How the network was trained, where that was bred.
	Hyperparameters *Hyperparameters `json:"recipe,omitempty"`
}

// An Expert describes one expert's part in a modular network.
type Expert struct {
	// The share of rows on which its gate is the highest.
	Share float64 `json:"share"`
	// Whether the gate all but ignores it.
	Idle bool `json:"idle"`
}

// An Entry is one point of the trade-off between size and error.
type Entry struct {
	Model      *model.Model
	Parameters int
	Bytes      int
	Error      float64
	Test       *model.Score // nil without test rows, and until the run ends
}

// A Reason says what ended a run. It is empty for a run that was interrupted:
// whoever interrupted it knows why.
type Reason string

// The reasons that a run ends.
const (
	Epochs      Reason = "epochs"
	Generations Reason = "generations"
	TargetError Reason = "target_error"
	Stall       Reason = "patience"
	Budget      Reason = "budget"
	Cancelled   Reason = "cancelled"
	Completed   Reason = "completed"
)

// Defined returns nil for an error that JSON cannot hold.
func Defined(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
