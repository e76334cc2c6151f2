package main

import (
	"bytes"
	"fmt"
)

// neon writes the product's inner loop for arm64, as text, since avo knows only
// x86. It fills a kernel.tile, four rows of four vectors, from V0 to V15.
func neon() []byte {
	const rows, vectors = 4, 4
	text := bytes.NewBufferString(generated + `#include "textflag.h"
#include "go_asm.h"

// func sumTileNEON(t *tile, p *product)
TEXT ·sumTileNEON(SB), NOSPLIT, $0-16
`)
	emit := func(format string, args ...any) { fmt.Fprintf(text, "\t"+format+"\n", args...) }
	four := func(first int) string {
		return fmt.Sprintf("[V%d.S4, V%d.S4, V%d.S4, V%d.S4]", first, first+1, first+2, first+3)
	}

	emit("MOVD t+0(FP), R0")
	emit("MOVD p+8(FP), R1")
	emit("MOVD product_B(R1), R2")
	emit("MOVD tile_column(R0), R3")
	emit("ADD R3<<2, R2 // walks down B")
	emit("MOVD (product_B+Matrix_Stride)(R1), R3")
	emit("LSL $2, R3")
	emit("MOVD product_InnerStep(R1), R4")
	emit("LSL $2, R4")
	emit("MOVD (product_B+Matrix_Rows)(R1), R5")
	emit("MOVD product_A(R1), R6")
	for row := range rows {
		emit("MOVD (tile_rows+%d)(R0), R7", 8*row)
		emit("ADD R7<<2, R6, R%d // walks along row %d of A", 8+row, row)
	}
	for sum := range rows * vectors {
		emit("VEOR V%[1]d.B16, V%[1]d.B16, V%[1]d.B16", sum)
	}

	text.WriteString("\ninner:\n")
	emit("VLD1.P (R2)(R3), %s", four(16))
	for row := range rows {
		emit("VLD1R.P (R%d)(R4), [V%d.S4]", 8+row, 20+row)
	}
	for sum := range rows * vectors {
		emit("VFMLA V%d.S4, V%d.S4, V%d.S4", 16+sum%vectors, 20+sum/vectors, sum)
	}
	emit("SUBS $1, R5")
	emit("BNE inner")

	emit("ADD $tile_sums, R0")
	for row := range rows {
		emit("VST1.P %s, 64(R0)", four(row*vectors))
	}
	emit("RET")
	return text.Bytes()
}
