package landscape

import "fmt"

// verdict sets the lowest point beside where gradient descent ended. It is empty until there is one.
func (g *Grid) verdict() string {
	if g.Minimum == nil {
		return ""
	}
	verdict := "The lowest error found is " + g.describe(*g.Minimum)
	if len(g.Descent) > 0 {
		verdict += "; gradient descent ends with " + g.describe(g.Descent[len(g.Descent)-1])
	}
	return verdict + "."
}

func (g *Grid) describe(p Point) string {
	if g.Curve() {
		return fmt.Sprintf("%.3g at x = %.3g", p.Error, p.X)
	}
	return fmt.Sprintf("%.3g at x = %.3g, y = %.3g", p.Error, p.X, p.Y)
}
