package kernel

func accelerated() []*Set { return []*Set{{Name: "neon", isa: neon}} }
