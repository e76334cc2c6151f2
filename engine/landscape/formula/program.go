package formula

import "math"

const (
	// block is how many points go through each operation at once.
	block = 128
	// maxUnrolled is the highest whole power that is worked out by multiplying.
	maxUnrolled = 64
	// Rough nanoseconds for any step, and on top of that for a function or power.
	arithmeticCost, functionCost = 1, 20
)

// A Program evaluates a formula. It works out each distinct part once, and a
// part that lacks x or y once for all the values of that variable. It is safe
// for concurrent use.
type Program struct {
	steps  []step // each fills the register of its own index
	result int
	cost   float64
}

// The first two steps stand for the variables.
const xStep, yStep = 0, 1

type step struct {
	run      func(dst []float64, args [3][]float64) // nil for a variable or a number
	args     [3]int
	value    float64
	onX, onY bool
}

// A compiler remembers the steps that it has made, so as to make none twice.
type compiler struct {
	steps []step
	known map[stepKey]int
	cost  float64
}

type stepKey struct {
	op   string
	args [3]int
	bits uint64
}

// Compile returns the program for a formula in x and y.
func Compile(e *Expr) *Program {
	c := compiler{steps: []step{xStep: {onX: true}, yStep: {onY: true}}, known: map[stepKey]int{}}
	result := c.compile(e)
	return &Program{c.steps, result, c.cost}
}

func (c *compiler) compile(e *Expr) int {
	switch {
	case e.name == "x":
		return xStep
	case e.name == "y":
		return yStep
	case e.name == "pi":
		return c.emit(number, math.Pi)
	case e.op == "^" && e.args[1].op == number:
		if n := e.args[1].value; n == math.Trunc(n) && n >= 1 && n <= maxUnrolled {
			return c.raise(c.compile(e.args[0]), int(n))
		}
	}
	args := make([]int, len(e.args))
	for i, arg := range e.args {
		args[i] = c.compile(arg)
	}
	return c.emit(e.op, e.value, args...)
}

// raise takes base to the power n by squaring.
func (c *compiler) raise(base, n int) int {
	if n == 1 {
		return base
	}
	half := c.raise(base, n/2)
	square := c.emit("*", 0, half, half)
	if n%2 == 1 {
		return c.emit("*", 0, square, base)
	}
	return square
}

func (c *compiler) emit(op string, value float64, args ...int) int {
	s := step{run: operations[op].run, value: value}
	for i, arg := range args {
		s.args[i] = arg
		s.onX, s.onY = s.onX || c.steps[arg].onX, s.onY || c.steps[arg].onY
	}
	key := stepKey{op, s.args, math.Float64bits(value)}
	index, ok := c.known[key]
	if !ok {
		index = len(c.steps)
		c.steps = append(c.steps, s)
		c.known[key] = index
		c.cost += arithmeticCost
		if operations[op].binds >= power {
			c.cost += functionCost
		}
	}
	return index
}

// Cost estimates the nanoseconds that one point takes.
func (p *Program) Cost() float64 { return p.cost }

// At returns the value at one point. Where it is undefined, it is NaN or infinite.
func (p *Program) At(x, y float64) float64 {
	var value [1]float64
	p.Grid(value[:], []float64{x}, []float64{y})
	return value[0]
}

// Grid sets values[j*len(xs)+i] to the value at xs[i] and ys[j].
func (p *Program) Grid(values, xs, ys []float64) {
	stride := min(len(xs), block)
	registers := make([]float64, len(p.steps)*stride)
	for from := 0; from < len(xs); from += stride {
		n := min(stride, len(xs)-from)
		register := func(i int) []float64 { return registers[i*stride:][:n] }
		copy(register(xStep), xs[from:])
		for j, y := range ys {
			for i := yStep; i < len(p.steps); i++ {
				s, dst := &p.steps[i], register(i)
				switch {
				case j > 0 && !s.onY:
					continue
				case i == yStep:
					dst[0] = y
				case s.run == nil:
					dst[0] = s.value
				case s.onX:
					s.run(dst, [3][]float64{register(s.args[0]), register(s.args[1]), register(s.args[2])})
					continue
				default:
					s.run(dst[:1], [3][]float64{register(s.args[0]), register(s.args[1]), register(s.args[2])})
				}
				for k := range dst {
					dst[k] = dst[0]
				}
			}
			copy(values[j*len(xs)+from:], register(p.result))
		}
	}
}
