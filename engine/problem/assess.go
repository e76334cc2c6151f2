// Package problem holds the data of a job, split and ready to encode.
package problem

// An Assessment is the scores of a finished network.
type Assessment struct{}
