package landscape

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/go-json-experiment/json/v1"
)

// A Grid is a finished landscape: the error at every point, and what was found on it.
type Grid struct {
	// The values of the x axis, rising in even steps.
	X []float64 `json:"x"`
	// The values of the y axis. A curve has none.
	Y []float64 `json:"y,omitempty"`
	// One list for each value of y, or one flat list for a curve: error[j][i]
	// belongs to y[j] and x[i]. An undefined error is null, which is NaN in Go.
	Errors []float64 `json:"error" swaggertype:"array,array,number"`
	Notes
}

// Notes are what a landscape holds besides its grid.
type Notes struct {
	// What the x axis moves, such as "w1 = w2".
	XLabel string `json:"x_label"`
	// What the y axis moves.
	YLabel string `json:"y_label,omitempty"`
	// The lowest point that the genetic algorithm found inside the ranges; null if it found none.
	Minimum *Point `json:"minimum" extensions:"x-nullable"`
	// The genetic algorithm's way to the minimum: each point that was the best so far.
	Search []Point `json:"search,omitempty"`
	// The path of gradient descent across the landscape.
	Descent []Point `json:"descent,omitempty"`
	// The closed form, if it is short enough to read.
	Expression *Expression `json:"expression,omitempty"`
}

// A Point is a place on a landscape.
type Point struct {
	X float64 `json:"x"`
	// On a curve it is 0.
	Y     float64 `json:"y"`
	Error float64 `json:"error"`
}

// An Expression is the closed form of a landscape, in x and y.
type Expression struct {
	// Written with e^(-x) and ^2.
	Plain string `json:"plain"`
	// Written with exp(-x) and **2.
	Gnuplot string `json:"gnuplot"`
	// Each pattern's squared error, in the weights' own names.
	Terms []string `json:"terms,omitempty"`
	// The inputs of each term's pattern.
	Inputs [][]float32 `json:"inputs,omitempty"`
	// Its targets.
	Targets [][]float32 `json:"targets,omitempty"`
}

// Curve reports whether the landscape has one axis only.
func (g *Grid) Curve() bool { return len(g.Y) == 0 }

// At returns the error at X[i] and Y[j], or NaN where it is undefined. On a curve j is 0.
func (g *Grid) At(i, j int) float64 { return g.Errors[j*len(g.X)+i] }

// gridFormat numbers the stored form of a grid.
const gridFormat = 1

// A gridHeader starts a stored grid. X, Y and Errors follow it as little-endian float64.
type gridHeader struct {
	Format int    `json:"format"`
	Sizes  [3]int `json:"sizes"`
	Notes  Notes  `json:"notes"`
}

// MarshalBinary returns the grid's stored form.
func (g *Grid) MarshalBinary() ([]byte, error) {
	header, err := json.Marshal(gridHeader{gridFormat, [3]int{len(g.X), len(g.Y), len(g.Errors)}, g.Notes})
	return pack(header, g.X, g.Y, g.Errors), err
}

// UnmarshalBinary reads what [Grid.MarshalBinary] wrote.
func (g *Grid) UnmarshalBinary(data []byte) error {
	var header gridHeader
	text, numbers := unpack(data)
	if json.Unmarshal(text, &header) != nil {
		return errDamaged
	}
	nx, ny, cells := header.Sizes[0], header.Sizes[1], header.Sizes[2]
	if header.Format != gridFormat || min(nx, ny) < 0 || cells != nx*max(ny, 1) || len(numbers) != nx+ny+cells {
		return errDamaged
	}
	*g = Grid{X: numbers[:nx:nx], Y: numbers[nx : nx+ny : nx+ny], Errors: numbers[nx+ny:], Notes: header.Notes}
	return nil
}

var errDamaged = errors.New("the stored landscape is damaged, or from a newer version")

// pack writes header after its length, and then the numbers as they are.
func pack(header []byte, lists ...[]float64) []byte {
	size := 4 + len(header)
	for _, list := range lists {
		size += 8 * len(list)
	}
	data := binary.LittleEndian.AppendUint32(make([]byte, 0, size), uint32(len(header)))
	data = append(data, header...)
	for _, list := range lists {
		for _, v := range list {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
		}
	}
	return data
}

// unpack undoes pack, and returns the lists as one. Damaged data has no header.
func unpack(data []byte) (header []byte, numbers []float64) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	numbers = make([]float64, (len(data)-end)/8)
	for i := range numbers {
		numbers[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[end+8*i:]))
	}
	return data[4:end], numbers
}
