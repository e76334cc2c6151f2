package kernel

var nativeBFloat16 = bfloat16Kernels{
	pair:    func(p pairing) { pairingBF16(&p) },
	product: func(p product) { productBF16(&p) },
}

var emulatedBFloat16 = bfloat16Kernels{
	pair: func(p pairing) { pairingEmulated(&p) },
	product: func(p product) {
		defer (&Set{isa: avx512}).FlushDenormals().Restore()
		productEmulated(&p)
	},
}

// EmulatedBFloat16 is for tests. It returns the avx512 set with a slow but exact
// emulation of AVX512_BF16, or nil on a processor without AVX-512.
func EmulatedBFloat16() *Set {
	if Best().isa != avx512 {
		return nil
	}
	return &Set{Name: "emulated", isa: avx512, bfloat16: &emulatedBFloat16}
}

//go:noescape
func pairingBF16(p *pairing)

//go:noescape
func productBF16(p *product)

//go:noescape
func pairingEmulated(p *pairing)

//go:noescape
func productEmulated(p *product)
