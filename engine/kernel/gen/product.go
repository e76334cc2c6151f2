package main

import "github.com/mmcloughlin/avo/reg"

// A tile is a block of C whose sums stay in registers: so many rows, of so many vectors.
type tile struct{ rows, vectors int }

func (t tile) size() int { return t.rows * t.vectors }

// tiling is the state of the product's loops.
type tiling struct {
	*asm
	sums                        []vec
	row, column                 reg.GPVirtual // the current tile's corner
	height                      reg.GPVirtual // how many of its rows exist
	rowStep, innerStep, bStride reg.GPVirtual // in bytes
	rowOffsets                  [4]mem        // from a row of A to itself and the next three, once given a base
}

// product covers C with tiles, a panel of columns at a time, so that a panel of
// B stays in the cache while A streams past it.
func (a *asm) product() {
	p := a.args
	t := tiling{
		asm: a, sums: a.zeros(a.tiles[0].size()), column: a.get(imm(0)),
		rowStep: a.bytes(p.field("RowStep")), innerStep: a.bytes(p.field("InnerStep")), bStride: a.bytes(p.stride("B")),
	}
	twice := mem{Index: t.rowStep, Scale: 2}
	if a.arm() { // its addresses cannot double an index
		twice = at(nil, a.address(at(t.rowStep, t.rowStep)))
	}
	t.rowOffsets = [4]mem{{}, at(nil, t.rowStep), twice, at(nil, a.address(mem{Base: t.rowStep, Index: t.rowStep, Scale: 2}))}

	panel := a.newLabel("panel")
	a.place(panel)
	left := a.get(p.field("Columns"))
	a.SUBQ(t.column, left)
	var widths []branch
	for i, shape := range a.tiles {
		narrower := 0 // the columns that the next tile could cover
		if i+1 < len(a.tiles) {
			narrower = a.tiles[i+1].vectors * a.lanes
		}
		widths = append(widths, a.ifAbove(left, narrower, func() {
			t.panel(shape)
			a.ADDQ(imm(shape.vectors*a.lanes), t.column)
		}))
	}
	a.choose(widths...)
	a.CMPQ(t.column, p.field("Columns"))
	a.JLT(panel)
}

func (t *tiling) panel(shape tile) {
	t.Commentf("Tiles of %d rows and %d columns.", shape.rows, shape.vectors*t.lanes)
	t.loop(imm(shape.rows), t.args.rows("C"), func(row reg.GPVirtual) {
		t.row, t.height = row, t.remaining(t.args.rows("C"), row, shape.rows)
		t.start(shape)
		var heights []branch
		for rows := 1; rows <= 3; rows++ { // a C this short has too few sums to keep the processor busy
			heights = append(heights, t.ifBelow(t.args.rows("C"), imm(rows+1), func() {
				t.accumulate(tile{rows, shape.vectors}, max(2, 4/rows))
			}))
		}
		for rows := shape.rows; rows > 0; rows-- {
			heights = append(heights, t.ifAbove(t.height, rows-1, func() { t.accumulate(tile{rows, shape.vectors}, 1) }))
		}
		t.choose(heights...)
		t.finish(shape)
	})
}

func (t *tiling) sumsOf(shape tile, row int) []vec { return t.sums[row*shape.vectors:][:shape.vectors] }

// eachSum visits the tile's sums with their places in C and in Slopes.
func (t *tiling) eachSum(shape tile, visit func(sum vec, c, slope mem)) {
	stride, offset := t.get(t.args.stride("C")), t.get(t.row)
	t.IMULQ(stride, offset)
	t.ADDQ(t.column, offset)
	c, slopes := t.get(t.args.field("C")), t.get(t.args.field("Slopes"))
	t.upTo(t.height, shape.rows, func(row int) {
		for i, sum := range t.sumsOf(shape, row) {
			visit(sum, element(c, offset).Offset(i*t.size()), element(slopes, offset).Offset(i*t.size()))
		}
		t.ADDQ(stride, offset)
	})
}

func (t *tiling) start(shape tile) {
	p := t.args
	t.choose(
		t.ifIs(p.field("Merge"), "Add", func() {
			t.eachSum(shape, func(sum vec, c, _ mem) { t.VMOVUPS(c, sum) })
		}),
		t.ifSet(p.field("Bias"), func() {
			biases := t.get(p.field("Bias"))
			t.upTo(t.height, shape.rows, func(row int) {
				sums := t.sumsOf(shape, row)
				t.VBROADCASTSS(element(biases, t.row).Offset(4*row), sums[0])
				for _, sum := range sums[1:] {
					t.VMOVAPS(sums[0], sum)
				}
			})
		}),
		otherwise(func() {
			for _, sum := range t.sums[:shape.size()] {
				t.clear(sum)
			}
		}),
	)
}

// accumulate is the inner loop: for each k, it adds A(i, k) times row k of B to row i of the tile.
// Successive k take turns among so many sets of partial sums, which lie below the tile's own.
func (t *tiling) accumulate(shape tile, ways int) {
	p := t.args
	// An address reaches four rows of A from one pointer.
	tops := []reg.GPVirtual{t.get(t.row)}
	t.IMULQ(t.rowStep, tops[0])
	t.ADDQ(p.field("A"), tops[0])
	if shape.rows > 4 {
		tops = append(tops, t.address(element(tops[0], t.rowStep)))
	}
	b, count := t.address(element(t.get(p.field("B")), t.column)), t.get(p.rows("B"))

	size := shape.size()
	for _, partial := range t.sums[size : ways*size] {
		t.clear(partial)
	}
	next, done := t.newLabel("inner"), t.newLabel("summed")
	t.place(next)
	for way := range ways {
		if way > 0 {
			t.JEQ(done)
		}
		t.addTerm(shape, t.sums[way*size:], tops, b)
		t.DECQ(count)
	}
	t.JNE(next)
	t.place(done)
	for i := ways*size - 1; i >= size; i-- {
		t.VADDPS(t.sums[i], t.sums[i%size], t.sums[i%size])
	}
}

// addTerm adds the products of one k to sums, and moves the pointers on to the next.
func (t *tiling) addTerm(shape tile, sums []vec, tops []reg.GPVirtual, b reg.Register) {
	columns := make([]vec, shape.vectors)
	for i := range columns {
		columns[i] = t.load(mem{Base: b, Disp: i * t.size()})
	}
	for row := range shape.rows {
		place := t.rowOffsets[row%4]
		place.Base = tops[row/4]
		factor := t.scalar(place)
		for i, column := range columns {
			t.addScaled(sums[row*shape.vectors+i], factor, column)
		}
	}
	for _, top := range tops {
		t.ADDQ(t.innerStep, top)
	}
	t.ADDQ(t.bStride, b)
}

func (t *tiling) finish(shape tile) {
	p := t.args
	activate := func(withSlopes bool) func() {
		return func() {
			t.forFunction(p.field("Function"), func(f function) {
				t.holding(func() {
					t.eachSum(shape, func(sum vec, c, slopes mem) {
						y, slope := f(t.asm, sum)
						if t.store(c, y); withSlopes {
							t.store(slopes, slope())
						}
					})
				})
			})
		}
	}
	t.choose(
		t.ifIs(p.field("Merge"), "Multiply", func() {
			t.eachSum(shape, func(sum vec, c, _ mem) { t.store(c, t.mul(sum, c)) })
		}),
		t.ifSet(p.field("Slopes"), activate(true)),
		otherwise(activate(false)),
	)
}
