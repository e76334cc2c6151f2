package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A trial is one random case on one set. Its buffers lie between guard values.
type trial struct {
	*testing.T
	*rand.Rand
	k       *Set
	guarded [][]float32
}

const (
	guard       = -12345
	guardLength = 2 * Lanes
)

// onEverySet runs many seeded cases on each set.
func onEverySet(t *testing.T, check func(c *trial)) { onSets(t, Available(), check) }

func onSets(t *testing.T, sets []*Set, check func(c *trial)) {
	for _, k := range sets {
		t.Run(k.Name, func(t *testing.T) {
			for seed := range uint64(200) {
				c := &trial{T: t, Rand: rand.New(rand.NewPCG(seed, 1)), k: k}
				check(c)
				for _, buffer := range c.guarded {
					ends := slices.Concat(buffer[:guardLength], buffer[len(buffer)-guardLength:])
					if slices.ContainsFunc(ends, func(x float32) bool { return x != guard }) {
						t.Error("wrote outside a buffer")
					}
				}
				if t.Failed() {
					t.Fatalf("seed %d", seed)
				}
			}
		})
	}
}

// size returns a size from 1 to most, often a small one or one next to a vector's edge.
func (c *trial) size(most int) int {
	n := []int{1 + c.IntN(9), 8*(1+c.IntN(16)) + c.IntN(3) - 1, 1 + c.IntN(most)}[c.IntN(3)]
	return min(n, most)
}

// floats returns n values in ±spread.
func (c *trial) floats(n int, spread float32) []float32 {
	buffer := slices.Repeat([]float32{guard}, n+2*guardLength)
	c.guarded = append(c.guarded, buffer)
	values := buffer[guardLength:][:n:n]
	for i := range values {
		values[i] = spread * (2*c.Float32() - 1)
	}
	return values
}

// matrix returns values in ±spread. Its padding is NaN, which spoils whatever it leaks into.
func (c *trial) matrix(rows, columns, stride int, spread float32) Matrix {
	m := Matrix{c.floats(rows*stride, spread), rows, stride}
	for i := range rows {
		for j := columns; j < stride; j++ {
			m.Row(i)[j] = float32(math.NaN())
		}
	}
	return m
}

func (c *trial) stride(columns int) int { return Pad(columns) + Lanes*c.IntN(2) }

func (c *trial) near(what string, got float32, want, tolerance float64) {
	if !(math.Abs(float64(got)-want) <= tolerance*max(1, math.Abs(want))) {
		c.Helper()
		c.Fatalf("%s = %g, want %g", what, got, want)
	}
}

func (m Matrix) at(i, j int) float64 { return float64(m.Data[i*m.Stride+j]) }

func (m Matrix) clone() Matrix { return Matrix{slices.Clone(m.Data), m.Rows, m.Stride} }

func TestNamed(t *testing.T) {
	for _, k := range Available() {
		if got, err := Named(k.Name); err != nil || *got != *k {
			t.Errorf("Named(%q) = %v, %v", k.Name, got, err)
		}
	}
	if got, err := Named("auto"); err != nil || *got != *Best() {
		t.Errorf("auto = %v, %v", got, err)
	}
	if _, err := Named("mmx"); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestShortBuffersPanic(t *testing.T) {
	k, m, short := Best(), NewMatrix(4, 16), make([]float32, 15)
	for name, call := range map[string]func(){
		"product's A":       func() { k.Product(&Product{C: m, B: m, Columns: 16, A: short, RowStep: 4, InnerStep: 1}) },
		"product's columns": func() { k.Product(&Product{C: m, B: m, Columns: 17, A: m.Data}) },
		"activate":          func() { k.Activate(Tanh, 1, short, nil) },
		"gather":            func() { k.Gather(m, short, []int32{3}) },
		"negative row":      func() { k.Gather(m, short, []int32{-1}) },
		"transpose":         func() { k.Transpose(m, Matrix{Data: short, Stride: 4}, 4, 4) },
		"adam":              func() { k.Adam(&Update{Weights: m.Data, Gradient: m.Data, Mean: m.Data}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func Example() {
	// Two ReLU nodes, x₀+x₁ and x₀−x₁, on a batch of three patterns.
	k := Best()
	inputs, outputs := NewMatrix(2, 3), NewMatrix(2, 3)
	k.Gather(inputs, []float32{1, 2, 4, 3, 5, 5}, []int32{0, 1, 2})
	k.Product(&Product{
		C: outputs, B: inputs, Columns: 3,
		A: []float32{1, 1, 1, -1}, RowStep: 2, InnerStep: 1,
		Function: ReLU,
	})
	fmt.Println(outputs.Row(0)[:3], outputs.Row(1)[:3])
	// Output: [3 7 10] [0 1 0]
}
