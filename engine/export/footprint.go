package export

import "slices"

// callFrames bounds the stack that the C export takes on AVR besides its arrays, in bytes.
const callFrames = 192

// scratchBytes returns the size of p's arrays on the stack.
func (p *program) scratchBytes() (size int) {
	for _, b := range p.Buffers {
		size += 4 * b.Len
	}
	return size
}

// ramBytes bounds the memory that the C export takes on AVR.
func (p *program) ramBytes() int { return p.stateBytes() + p.scratchBytes() + callFrames }

// flashBytes bounds the size of the C export on AVR, with the library routines that it calls.
// The costs are rounded up from avr-gcc 5.4 with -Os, and a test holds them to it.
func (p *program) flashBytes() int {
	const (
		base, perCall, perProduct = 1400, 48, 500
		perKind, perRoutine       = 450, 350
		window                    = 1700
	)
	var routines []string
	for _, c := range p.Calls {
		routines = include(routines, c.Routine)
	}
	code := base + perCall*len(p.Calls) + perProduct*len(p.Products) + perKind*len(p.Kinds) + perRoutine*(len(routines)-len(p.Products))
	if slices.Contains(routines, "slide") {
		code += window
	}
	if p.Fixed { // 64-bit arithmetic is long in 8-bit instructions
		code += code / 4
	}
	return p.bytes() + code
}
