package dataset

import "math"

// A scaledKind is a function of z = (x-center)*scale, with z held within ±limit.
type scaledKind struct {
	limit float32
	// encode writes the function of each of values to out, stride apart. None is missing.
	encode func(values []float32, center, scale float32, out []float32, stride int)
}

var scaledKinds = map[FeatureKind]scaledKind{
	Linear: {linearLimit, encodeLinear},
	Smooth: {ScaledLimit, encodeSmooth},
	Ramp:   {rampLimit, encodeRamp},
	Wave:   {ScaledLimit, encodeWave},
}

// Scaled reports whether features of kind k have a Center and a Scale.
func (k FeatureKind) Scaled() bool { return scaledKinds[k].encode != nil }

// Limit returns the size within which a scaled kind holds (x-Center)*Scale.
func (k FeatureKind) Limit() float32 { return scaledKinds[k].limit }

func encodeLinear(values []float32, center, scale float32, out []float32, stride int) {
	for i, x := range values {
		out[i*stride] = within((x-center)*scale, linearLimit)
	}
}

func encodeSmooth(values []float32, center, scale float32, out []float32, stride int) {
	for i, x := range values {
		z := within((x-center)*scale, ScaledLimit)
		out[i*stride] = z / float32(math.Sqrt(float64(1+z*z*(1.0/(SmoothLimit*SmoothLimit)))))
	}
}

func encodeRamp(values []float32, center, scale float32, out []float32, stride int) {
	for i, x := range values {
		out[i*stride] = min(max((x-center)*scale, -rampLimit), rampLimit)
	}
}

func encodeWave(values []float32, center, scale float32, out []float32, stride int) {
	for i, x := range values {
		z := float64(within((x-center)*scale, ScaledLimit))
		out[i*stride] = float32(math.Sin(2 * math.Pi * (z - math.Floor(z))))
	}
}

// within beats min and max where the limit is seldom reached.
func within(z, limit float32) float32 {
	switch {
	case z > limit:
		return limit
	case z < -limit:
		return -limit
	}
	return z
}
