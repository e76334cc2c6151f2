package kernel

import "golang.org/x/sys/cpu"

func accelerated() []*Set {
	var sets []*Set
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		sets = append(sets, &Set{Name: "avx512", isa: avx512})
		if cpu.X86.HasAVX512BF16 {
			sets[0].bfloat16 = &nativeBFloat16
		}
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, &Set{Name: "avx2", isa: avx2})
	}
	return sets
}
