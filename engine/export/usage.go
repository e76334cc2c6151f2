package export

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

// usage returns the lines at the top of an export, whose arguments are called in
// and out. Names are quoted, so that none can break a line or end it in a backslash.
func usage(m *model.Model, in, out string, about ...string) []string {
	return usageIn(&units{}, m, in, out, about...)
}

// usageIn is usage for arguments that may be whole numbers of units.
func usageIn(u *units, m *model.Model, in, out string, about ...string) []string {
	lines := []string{fmt.Sprintf("A neural network from Netbreed: %s.", summary(m)), ""}
	if len(about) > 0 {
		lines = append(append(lines, about...), "")
	}
	if !m.Tabular() {
		return append(lines, fmt.Sprintf("%s holds the %s of one pattern, and %s gets its %s%s.",
			in, count(m.RawInputs(), "value"), out, count(m.Network.Outputs(), "output"), inUnits(u.outputs, 0)))
	}
	if rows := m.Window().Rows; rows > 0 {
		lines = append(lines, fmt.Sprintf("Each answer is from the last %d rows of a series; the first rows use what there is.", rows))
	}
	lines = append(lines, fmt.Sprintf("%s holds one value for each column, or %s where it is missing:", in, cmp.Or(u.missing, "NaN")), "")
	for i, input := range m.Sources() {
		lines = append(lines, fmt.Sprintf("\t%s[%d]  %q: %s%s", in, i, input.Name, meaning(input, u.raw != nil), inUnits(u.raw, i)))
		lines = append(lines, numbered(input.Categories)...)
	}
	if classes := m.Classes(); len(classes) > 0 {
		lines = append(lines, "", fmt.Sprintf("%s gets the probability of each class of %q%s:", out, m.Outputs[0].Name, inUnits(u.outputs, 0)), "")
		for i, class := range classes {
			lines = append(lines, fmt.Sprintf("\t%s[%d]  %q", out, i, class))
		}
		if o := &m.Outputs[0]; o.Threshold > 0 {
			var threshold any = o.Threshold
			if u.outputs != nil {
				threshold = toInt32(math.Ceil(float64(o.Threshold) / u.outputs[0]))
			}
			lines = append(lines, "", fmt.Sprintf("Answer %q where %s[%d] is at least %v.", o.Positive, out, o.PositiveClass(), threshold))
		}
		return lines
	}
	if !m.Numeric() {
		lines = append(lines, "", fmt.Sprintf("%s gets the probability of each label%s:", out, inUnits(u.outputs, 0)), "")
		for i, output := range m.Outputs {
			lines = append(lines, fmt.Sprintf("\t%s[%d]  %q is %q", out, i, output.Name, output.Labels[1]))
		}
		return lines
	}
	lines = append(lines, "", fmt.Sprintf("%s gets each target in its own units:", out), "")
	for i, output := range m.Outputs {
		lines = append(lines, fmt.Sprintf("\t%s[%d]  %q%s", out, i, output.Name, inUnits(u.outputs, i)))
	}
	return lines
}

func summary(m *model.Model) string {
	parts := []string{count(m.RawInputs(), "input"), count(m.Network.Outputs(), "output"), count(m.Parameters(), "parameter")}
	if m.Network.Gate != nil {
		parts = append(parts, count(len(m.Network.Experts), "expert"))
	}
	return strings.Join(parts, ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func meaning(in dataset.Wanted, integer bool) string {
	switch {
	case in.Type == dataset.Category:
		return "the index of its category, or -1 for any other"
	case in.Type == dataset.Date:
		return "days since " + in.Origin.Format(time.RFC3339)
	case in.Format.TimeOfDay():
		return "seconds since midnight"
	case in.Type == dataset.Time:
		return "seconds"
	case in.Offset != 0 && integer:
		return "the number less " + strconv.FormatFloat(in.Offset, 'f', -1, 64)
	case in.Format.Mark != 0:
		return fmt.Sprintf("the number, where %v also stands for a missing one", in.Format.Mark)
	case in.Offset != 0:
		return fmt.Sprintf("the number; or, to keep digits that a float would lose, the number less %s", strconv.FormatFloat(in.Offset, 'f', -1, 64))
	}
	return "the number"
}

// numbered lists labels with their indices, several to a line.
func numbered(labels []string) []string {
	const lineLength = 72
	var lines []string
	for i, label := range labels {
		if len(lines) == 0 || len(lines[len(lines)-1])+len(label) > lineLength {
			lines = append(lines, "\t     ")
		}
		lines[len(lines)-1] += fmt.Sprintf("  %d=%q", i, label)
	}
	return lines
}

// comment makes a line of usage a comment in C, Go or dot.
func comment(line string) string {
	if line == "" || line[0] == '\t' {
		return "//" + line
	}
	return "// " + line
}
