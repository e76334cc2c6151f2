package model

import (
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
)

const (
	// MaxConfusion is the most classes that a score gives a confusion matrix and per_class for.
	MaxConfusion = 200
	// maxRanked is the most outputs, over all rows, that are sorted for AUC and
	// average precision. Beyond it, evenly spaced rows stand for the rest.
	maxRanked = 1 << 21
)

// A ClassScore says how well one class is found.
type ClassScore struct {
	// How many rows are of the class.
	Rows int `json:"rows"`
	// The share of the rows given the class that are of it; 0 if none is given it.
	Precision float64 `json:"precision"`
	// The share of its rows that are given it.
	Recall float64 `json:"recall"`
}

// A classTally holds the weighted sums for a target of classes, or for a yes-or-no label.
type classTally struct {
	output         *dataset.Output
	labels         []string
	brier, logLoss float64
	counts         []metric.Count
	confusion      []int
	probabilities  []float32 // scratch

	ranked       metric.Sample // one row in stride
	stride, skip int
}

func newClassTally(o *dataset.Output) *classTally {
	c := &classTally{output: o, labels: o.Classes, stride: 1}
	if c.ranked.Width = len(o.Classes); len(o.Labels) > 0 {
		c.labels, c.ranked.Width = o.Labels, 1
	}
	c.counts = make([]metric.Count, len(c.labels))
	if len(c.labels) <= MaxConfusion {
		c.confusion = make([]int, len(c.labels)*len(c.labels))
	}
	return c
}

func (c *classTally) add(s metric.Sample) {
	c.brier += metric.Brier.Error(s) * s.TotalWeight()
	if s.Width > 1 {
		c.probabilities = append(c.probabilities[:0], s.Predictions...)
		s.Predictions = c.probabilities
		normalise(s.Predictions, s.Width)
	}
	c.logLoss += metric.LogLoss.Error(s) * s.TotalWeight()
	for row := range s.Rows() {
		got, want := s.Predictions[row*s.Width:][:s.Width], s.Targets[row*s.Width:][:s.Width]
		actual, predicted := s.Decision(row)
		if c.output.Threshold > 0 {
			predicted = dataset.Decide(c.output, got)
		}
		metric.CountRow(c.counts, actual, predicted, s.Weight(row))
		if actual < 0 { // the network has no output for this class, which is as if it gave 0
			c.brier += s.Weight(row)
		} else if c.confusion != nil {
			c.confusion[actual*len(c.labels)+predicted]++
		}
		if c.skip--; c.skip < 0 {
			c.keep(metric.Sample{Predictions: got, Targets: want, Weights: []float32{float32(s.Weight(row))}})
			c.skip = c.stride - 1
		}
	}
}

func (c *classTally) keep(s metric.Sample) {
	c.ranked.Predictions = append(c.ranked.Predictions, s.Predictions...)
	c.ranked.Targets = append(c.ranked.Targets, s.Targets...)
	c.ranked.Weights = append(c.ranked.Weights, s.Weights...)
}

func (c *classTally) merge(other *classTally) {
	c.brier += other.brier
	c.logLoss += other.logLoss
	for class, count := range other.counts {
		c.counts[class].Actual += count.Actual
		c.counts[class].Predicted += count.Predicted
		c.counts[class].Right += count.Right
	}
	for i, count := range other.confusion {
		c.confusion[i] += count
	}
	c.keep(other.ranked)
}

func (c *classTally) score(weight float64) *Score {
	// Of two classes, the positive one is scored as a label's yes.
	counts, ranked, binary := c.counts, c.ranked, len(c.labels) == 2
	if ranked.Width == 2 {
		positive := c.output.PositiveClass()
		counts, ranked = []metric.Count{counts[1-positive], counts[positive]}, ranked.Column(positive)
	}
	s := &Score{
		Error: c.brier / weight, LogLoss: new(c.logLoss / weight), ErrorRate: new(metric.ErrorRate.Of(counts, binary)),
		F1: new(1 - metric.F1.Of(counts, binary)), BalancedAccuracy: new(1 - metric.BalancedAccuracy.Of(counts, binary)),
	}
	if present := slices.DeleteFunc(slices.Clone(counts), func(c metric.Count) bool { return c.Actual == 0 }); len(present) > 1 {
		s.AUC, s.AveragePrecision = new(1-metric.AUC.Error(ranked)), new(1-metric.AveragePrecision.Error(ranked))
	}
	if c.confusion == nil {
		return s
	}
	s.Confusion = slices.Collect(slices.Chunk(c.confusion, len(c.labels)))
	s.PerClass = make(map[string]ClassScore, len(c.labels))
	for class, label := range c.labels {
		score := ClassScore{Precision: c.counts[class].Precision(), Recall: c.counts[class].Recall()}
		for _, rows := range s.Confusion[class] {
			score.Rows += rows
		}
		s.PerClass[label] = score
	}
	return s
}
