package kernel

func accelerated() []*Set { return []*Set{{"neon", neon}} }
