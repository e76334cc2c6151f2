package export

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"

	"github.com/netbreed/netbreed/engine/model"
)

// A cSource is what the C templates print.
type cSource struct{ *source }

// writeC writes the C file, or its header. The file starts with all that the
// header has, so it stands alone. Every name takes the prefix, so that several
// exports can be included side by side.
func writeC(w io.Writer, m *model.Model, o Options) error {
	s := cSource{newSource(m, o)}
	about := s.about()
	if o.Precision == Int8 && o.Format == C {
		loss, err := quantisationError(m, o.Sample)
		if err != nil {
			return err
		}
		about = append(about, loss...)
	}
	s.Usage = usageIn(s.units, m, "in", "out", about...)
	t := s.parse(template.FuncMap{
		"type":     func(name string) string { return strings.Replace(name+"_t", "float32_t", "float", 1) },
		"reader":   avrReader,
		"quote":    cString,
		"argument": s.argument,
		"at": func(table, index string) string {
			return fmt.Sprintf("%[1]s_%[2]s(%[1]s_%[3]s + %[4]s)", s.Prefix, s.find(table).Type, table, index)
		},
		"join": func(units []float64) string {
			return strings.ReplaceAll(strings.Trim(fmt.Sprint(units), "[]"), " ", ", ")
		},
	}, "c_interface", "c_window", "c_float", "c_integer", "c")
	if o.Format == H {
		return t.ExecuteTemplate(w, "interface", s)
	}
	return t.Execute(w, s)
}

// about says how to call the file, and what it needs.
func (s cSource) about() []string {
	lines := []string{"    " + s.Signature() + ";", ""}
	if s.Window != nil {
		lines = slices.Insert(lines, 0, fmt.Sprintf("    void %[1]s_reset(%[1]s_state *s);", s.Prefix))
		lines = append(lines, "Keep a state for each series. Reset it, and then push each row in turn.")
	}
	needs := "link with -lm, and do not use -ffast-math, which loses NaN"
	if s.Integer {
		needs = "it needs no floating point and no libm"
	}
	state := ""
	if s.Window != nil {
		state = fmt.Sprintf(", and a state of %d bytes", s.stateBytes())
	}
	lines = append(lines,
		fmt.Sprintf("C99 or C++; %s. in and out must not overlap.", needs),
		fmt.Sprintf("It holds %d bytes of constant data, and works in %d bytes of arrays on the stack%s.", s.bytes(), s.scratchBytes(), state),
		fmt.Sprintf("In all, with -Os on an 8-bit AVR, it needs at most %d bytes of flash and %d bytes of RAM.", s.flashBytes(), s.ramBytes()))
	if len(s.Names()) > 0 {
		lines = append(lines, "Define NETBREED_NAMES before including it for tables of names, which take further flash.")
	}
	if s.Fixed && !s.Integer {
		lines = append(lines, "",
			"The layers have 8-bit weights and compute in integers, on values from -32000 to 32000 in steps",
			"of 1/65536. Encoding, softmax and mixing are in float.")
		if slices.ContainsFunc(s.Products, func(p product) bool { return p.Weights == "int16" }) {
			lines = append(lines, "A first layer with large weights has 16 bits for each, to keep the differences between them.")
		}
	}
	return lines
}

// Value returns the type of the inputs and outputs.
func (s cSource) Value() string {
	if s.Integer {
		return "int32_t"
	}
	return "float"
}

// Signature returns that of the function which answers for a row.
func (s cSource) Signature() string {
	if s.Window != nil {
		return fmt.Sprintf("void %[1]s_push(%[1]s_state *s, const %[2]s *in, %[2]s *out)", s.Prefix, s.Value())
	}
	return fmt.Sprintf("void %[1]s_predict(const %[2]s *in, %[2]s *out)", s.Prefix, s.Value())
}

// Bytes returns the size of the tables.
func (s cSource) Bytes() int { return s.bytes() }

// InputUnits returns what 1 stands for in each integer input.
func (s cSource) InputUnits() []float64 { return s.units.raw }

// OutputUnits returns what 1 stands for in each integer output.
func (s cSource) OutputUnits() []float64 { return s.units.outputs }

// Types returns those that the tables have.
func (s cSource) Types() (types []string) {
	for _, t := range s.Tables {
		types = include(types, t.Type)
	}
	return types
}

// A nameTable is labels that a program may ask for.
type nameTable struct {
	Name   string
	Labels []string
}

// Width returns the room for the longest label and its terminator.
func (t nameTable) Width() (width int) {
	for _, label := range t.Labels {
		width = max(width, len(label)+1)
	}
	return width
}

// Names returns the classes, and the categories of each raw input that has some.
func (s cSource) Names() (tables []nameTable) {
	if classes := s.Model.Classes(); len(classes) > 0 {
		tables = append(tables, nameTable{"class_names", classes})
	}
	for i, source := range s.Model.Sources() {
		if len(source.Categories) > 0 {
			tables = append(tables, nameTable{fmt.Sprintf("in%d_names", i), source.Categories})
		}
	}
	return tables
}

func (s cSource) argument(arg any) string {
	switch p, isPlace := arg.(place); {
	case !isPlace:
		return fmt.Sprint(arg)
	case p.constant:
		return s.Prefix + "_" + p.name
	case p.offset > 0:
		return fmt.Sprint(p.name, " + ", p.offset)
	default:
		return p.name
	}
}

// avrReader returns how the name of avr-libc's pgm_read macro ends, for a table's type.
func avrReader(tableType string) string {
	return map[string]string{"int8": "byte", "int16": "word", "int32": "dword", "float32": "float"}[strings.TrimPrefix(tableType, "u")]
}

// cString returns text as a literal. A question mark is escaped too, since two begin a trigraph.
func cString(text string) string {
	literal := []byte{'"'}
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' || b == '?' {
			literal = fmt.Appendf(literal, `\%03o`, b)
		} else {
			literal = append(literal, b)
		}
	}
	return string(append(literal, '"'))
}
