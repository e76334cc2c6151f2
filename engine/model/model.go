// Package model joins a network to the encoding of its table.
package model

// A Model predicts from raw rows.
type Model struct{}
