package kernel

import "runtime"

// A floatMode is an exchange of the thread's floating-point control bits.
type floatMode struct {
	keep, set uint32 // the bits to leave as they are, and those to turn on
	old       uint32
}

func (*floatMode) portable() {}

// FlushDenormals makes this goroutine's arithmetic take denormal numbers as zero
// until Restore is called. Nodes that training has all but switched off multiply
// into denormals, which slow Intel's processors several times over.
func (s *Set) FlushDenormals() Flushing {
	const flushResults, flushOperands, flushBoth = 1 << 15, 1 << 6, 1 << 24 // in x86's MXCSR, and in Arm's FPCR
	runtime.LockOSThread()
	mode := floatMode{keep: ^uint32(0), set: flushResults | flushOperands}
	if s.isa == neon {
		mode.set = flushBoth
	}
	mode.run(s)
	return Flushing{s, mode.old}
}

// Flushing is the time from [Set.FlushDenormals] on.
type Flushing struct {
	set *Set
	old uint32
}

// Restore brings denormal numbers back.
func (f Flushing) Restore() {
	(&floatMode{set: f.old}).run(f.set)
	runtime.UnlockOSThread()
}
