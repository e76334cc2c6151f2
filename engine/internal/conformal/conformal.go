// Package conformal gives prediction intervals by split conformal prediction with
// locally weighted residuals (Lei, G'Sell, Rinaldo, Tibshirani and Wasserman, 2018).
//
// A model of the errors' scale is learnt from training residuals. Held-out
// residuals, each divided by its scale, then say how many scales an interval needs.
package conformal

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// maxScores bounds the nonconformity scores that are kept. Levels then come in steps of 0.005.
const maxScores = 199

// A Calibration is what is known of a network's errors on held-out rows.
type Calibration struct {
	// Evenly spaced quantiles of the absolute error over its scale, rising, in the units of the network's output.
	Scores []float32 `json:"scores"`
	// A row's scale is the product of the factors of the stumps that it passes.
	Scale []Stump `json:"scale,omitempty"`
}

// A Stump is a tree with one split.
type Stump struct {
	// The place of one of the first layer's inputs, or -1 for the network's output.
	Feature int `json:"feature"`
	// A row passes if that value is above this.
	Above  float32 `json:"above"`
	Factor float32 `json:"factor"`
}

const outputFeature = -1

// Residuals are a network's outputs for some rows, beside the truth.
type Residuals struct {
	Features         []float32 // [row][feature]
	Outputs, Targets []float32
}

func (r Residuals) features(row int) []float32 {
	width := len(r.Features) / len(r.Outputs)
	return r.Features[row*width:][:width]
}

func (r Residuals) absError(row int) float64 {
	return math.Abs(float64(r.Targets[row]) - float64(r.Outputs[row]))
}

func featureValue(feature int, features []float32, output float32) float32 {
	if feature == outputFeature {
		return output
	}
	return features[feature]
}

func (s Stump) at(features []float32, output float32) float64 {
	if featureValue(s.Feature, features, output) > s.Above {
		return float64(s.Factor)
	}
	return 1
}

// Calibrate returns the calibration of a network from its residuals on training rows and
// on held-out rows, or nil if they are not finite. Neither may be empty.
func Calibrate(train, held Residuals) *Calibration {
	c := &Calibration{Scale: stopEarly(boost(train), held)}
	scores := make([]float32, len(held.Outputs))
	for row, output := range held.Outputs {
		scores[row] = float32(held.absError(row) / c.scale(held.features(row), output))
	}
	slices.Sort(scores)
	kept := min(len(scores), maxScores)
	for i := range kept { // the rank is rounded up, so that no coverage is lost
		c.Scores = append(c.Scores, scores[((i+1)*(len(scores)+1)+kept)/(kept+1)-1])
	}
	if c.Validate(len(held.features(0))) != nil {
		return nil
	}
	return c
}

func (c *Calibration) scale(features []float32, output float32) float64 {
	scale := 1.0
	for _, s := range c.Scale {
		scale *= s.at(features, output)
	}
	return scale
}

// MaxLevel returns the highest level that there were enough held-out rows for.
func (c *Calibration) MaxLevel() float64 { return float64(len(c.Scores)) / float64(len(c.Scores)+1) }

// Radius returns how far from output the target lies at most, in a share of rows. That level is from 0 to MaxLevel.
func (c *Calibration) Radius(level float64, features []float32, output float32) float64 {
	const rounding = 1e-9
	rank := int(math.Ceil(level*float64(len(c.Scores)+1) - rounding))
	return float64(c.Scores[max(rank, 1)-1]) * c.scale(features, output)
}

// Validate reports whether c is sound for a network of so many inputs. Its error starts with the field at fault.
func (c *Calibration) Validate(features int) error {
	if len(c.Scores) == 0 || !slices.IsSorted(c.Scores) || !(c.Scores[0] >= 0 && c.Scores[len(c.Scores)-1] <= math.MaxFloat32) {
		return errors.New("scores must be numbers that rise from 0 or more")
	}
	if len(c.Scale) > maxStumps {
		return fmt.Errorf("scale may have at most %d stumps; got %d", maxStumps, len(c.Scale))
	}
	for i, s := range c.Scale {
		if s.Feature < outputFeature || s.Feature >= features || !(s.Factor > 0) {
			return fmt.Errorf("scale[%d] needs a feature from -1 to %d, and a factor above 0", i, features-1)
		}
	}
	return nil
}
