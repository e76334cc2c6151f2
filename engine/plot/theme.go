package plot

import (
	"image/color"
	"math"
)

// colours are the roles that a theme fills.
type colours struct {
	paper, ink, muted, rule color.NRGBA
	series                  []color.NRGBA
}

// colours returns the theme's colours. The series are Okabe and Ito's for
// colour-blind readers, then three of Paul Tol's; lighter on dark paper.
func (t Theme) colours() colours {
	if t == Dark {
		return colours{
			paper: rgb(0x171b22), ink: rgb(0xe7eaf0), muted: rgb(0x9aa4b5), rule: rgb(0x2b323e),
			series: rgbs(0x56b4e9, 0xe69f00, 0x1fbf92, 0xdd8ab8, 0xf0702a, 0x4a7fe0, 0xf0e442, 0xa08cf0, 0xbbbbbb, 0x999933),
		}
	}
	return colours{
		paper: rgb(0xffffff), ink: rgb(0x1a202b), muted: rgb(0x5b6678), rule: rgb(0xe4e8ee),
		series: rgbs(0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0xc9b800, 0x332288, 0x777777, 0x882255),
	}
}

// colour returns the colour of the i'th series, class or expert.
func (c colours) colour(i int) color.NRGBA { return c.series[i%len(c.series)] }

// viridis returns the colour at t, from 0 to 1, of a scale that grows evenly lighter.
func viridis(t float64) color.NRGBA {
	stops := [...]uint32{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
	at := clamp(t, 0, 1) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	return mix(rgb(stops[i]), rgb(stops[i+1]), at-float64(i))
}

// mix returns the colour that lies the fraction t of the way from a to b.
func mix(a, b color.NRGBA, t float64) color.NRGBA {
	between := func(from, to uint8) uint8 {
		return uint8(math.Round(float64(from) + t*(float64(to)-float64(from))))
	}
	return color.NRGBA{between(a.R, b.R), between(a.G, b.G), between(a.B, b.B), between(a.A, b.A)}
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func rgbs(hexes ...uint32) []color.NRGBA {
	list := make([]color.NRGBA, len(hexes))
	for i, hex := range hexes {
		list[i] = rgb(hex)
	}
	return list
}

// legibleOn returns the colour for text on a background.
func legibleOn(c color.NRGBA) color.NRGBA {
	if color.GrayModel.Convert(c).(color.Gray).Y > 135 {
		return rgb(0x10141b)
	}
	return rgb(0xffffff)
}
