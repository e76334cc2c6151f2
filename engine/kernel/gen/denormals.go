package main

func (a *asm) floatMode() {
	p, mode := a.args, a.GP32()
	a.VSTMXCSR(p.field("old"))
	a.MOVL(p.field("old"), mode)
	a.ANDL(p.field("keep"), mode)
	a.ORL(mode, p.field("set"))
	a.VLDMXCSR(p.field("set"))
}
