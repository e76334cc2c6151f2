package export

import (
	"embed"
	"fmt"
	"io"
	"strings"
	"text/template"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

//go:embed templates
var templates embed.FS

// A source is what a language's template prints.
type source struct {
	*program
	Model           *model.Model
	Prefix          string
	Usage           []string
	Inputs, Outputs int
	units           *units
}

func newSource(m *model.Model, o Options) *source {
	c, u := describe(m), new(units)
	if o.Precision == Integer {
		u = chooseUnits(m, o.Prefix)
		c.integer = u
	}
	return &source{
		program: compile(c, o.Precision), units: u,
		Model: m, Prefix: o.Prefix, Inputs: m.RawInputs(), Outputs: m.Network.Outputs(),
	}
}

// parse returns the template of the named files. PREFIX in them stands for the prefix.
func (s *source) parse(dialect template.FuncMap, files ...string) *template.Template {
	constants := template.FuncMap{
		"comment":      comment,
		"unknown":      func(part any) (string, error) { return "", unknown(part) },
		"fixedLimit":   func(k dataset.FeatureKind) int32 { return toInt32(float64(k.Limit()) * fixedOne) },
		"smoothLimit":  func() int { return dataset.SmoothLimit },
		"limit":        func(k dataset.FeatureKind) string { return floatLiteral(k.Limit()) },
		"smoothing":    func() string { return floatLiteral(dataset.SmoothLimit * dataset.SmoothLimit) },
		"floor":        func() string { return floatLiteral(model.Floor) },
		"fixedRange":   func() int { return fixedRange },
		"sigmoidSteps": func() int { return sigmoidSteps },
	}
	t := template.New("").Funcs(constants).Funcs(dialect)
	for _, file := range files {
		text, err := templates.ReadFile("templates/" + file + ".tmpl")
		template.Must(t, err)
		template.Must(t.Parse(strings.ReplaceAll(string(text), "PREFIX", s.Prefix)))
	}
	return t
}

func writeGo(w io.Writer, m *model.Model, o Options) error {
	s := newSource(m, o)
	call := o.Prefix + ".Predict(in, out)"
	if s.Window != nil {
		call = "Push(in, out) on a " + o.Prefix + ".State for each row in turn"
	}
	s.Usage = usage(m, "in", "out", fmt.Sprintf("Call %s, with two slices of float32. It needs Go 1.21.", call))
	return s.parse(template.FuncMap{
		"name": camelCase,
		"argument": func(arg any) string {
			switch p, isPlace := arg.(place); {
			case !isPlace:
				return fmt.Sprint(arg)
			case p.offset > 0:
				return fmt.Sprintf("%s[%d:]", p.name, p.offset)
			default:
				return camelCase(p.name) + "[:]"
			}
		},
	}, "go").Execute(w, s)
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}
