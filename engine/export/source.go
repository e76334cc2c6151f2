package export

import (
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

var (
	//go:embed templates/c.tmpl
	cTemplate string
	//go:embed templates/go.tmpl
	goTemplate string
)

// A source is what a language's template prints.
type source struct {
	*program
	Model           *model.Model
	Prefix          string
	Usage           []string
	Inputs, Outputs int
}

func newSource(m *model.Model, o Options) *source {
	return &source{
		program: compile(describe(m), o.Precision),
		Model:   m, Prefix: o.Prefix, Inputs: m.RawInputs(), Outputs: m.Network.Outputs(),
	}
}

func (s *source) print(w io.Writer, text string, dialect template.FuncMap) error {
	constants := template.FuncMap{
		"comment":      comment,
		"limit":        func(k dataset.FeatureKind) string { return floatLiteral(k.Limit()) },
		"smoothing":    func() string { return floatLiteral(dataset.SmoothLimit * dataset.SmoothLimit) },
		"floor":        func() string { return floatLiteral(model.Floor) },
		"fixedRange":   func() int { return fixedRange },
		"sigmoidSteps": func() int { return sigmoidSteps },
	}
	return template.Must(template.New("").Funcs(constants).Funcs(dialect).Parse(text)).Execute(w, s)
}

func writeC(w io.Writer, m *model.Model, o Options) error {
	s := newSource(m, o)
	var scratch int
	for _, b := range s.Buffers {
		scratch += 4 * b.Len
	}
	about := []string{
		fmt.Sprintf("    void %s_predict(const float *in, float *out);", o.Prefix),
		"",
		"C99; link with -lm, and do not use -ffast-math, which loses NaN. in and out must not overlap.",
		fmt.Sprintf("It holds %d bytes of constant data, and works in %d bytes of arrays on the stack.", s.bytes(), scratch),
	}
	if s.Fixed {
		loss, err := roundingLoss(m, o.Sample)
		if err != nil {
			return err
		}
		about = append(about, "",
			"The layers have 8-bit weights and compute in integers, on values from -32000 to 32000 in steps",
			"of 1/65536. Encoding, softmax and mixing are in float.")
		if slices.ContainsFunc(s.Products, func(p product) bool { return p.Weights == "int16" }) {
			about = append(about, "A first layer with large weights has 16 bits for each, to keep the differences between them.")
		}
		about = append(about, loss...)
	}
	s.Usage = usage(m, "in", "out", about...)
	// Every name in the file takes the prefix, so that several exports can be included side by side.
	return s.print(w, strings.ReplaceAll(cTemplate, "PREFIX", o.Prefix), template.FuncMap{
		"type": func(name string) string { return strings.Replace(name+"_t", "float32_t", "float", 1) },
		"argument": func(arg any) string {
			switch p, isPlace := arg.(place); {
			case !isPlace:
				return fmt.Sprint(arg)
			case p.constant:
				return o.Prefix + "_" + p.name
			case p.offset > 0:
				return fmt.Sprint(p.name, " + ", p.offset)
			default:
				return p.name
			}
		},
	})
}

func writeGo(w io.Writer, m *model.Model, o Options) error {
	s := newSource(m, o)
	s.Usage = usage(m, "in", "out", fmt.Sprintf("Call %s.Predict(in, out), with two slices of float32. It needs Go 1.21.", o.Prefix))
	return s.print(w, goTemplate, template.FuncMap{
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
	})
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}
