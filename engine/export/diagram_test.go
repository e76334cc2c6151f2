package export

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// readSVG returns the words that a picture shows, and how many of each element it has.
func readSVG(t *testing.T, svg string) (words []string, elements map[string]int) {
	t.Helper()
	elements = map[string]int{}
	decoder, inside := xml.NewDecoder(strings.NewReader(svg)), ""
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return words, elements
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			inside = token.Name.Local
			elements[inside]++
		case xml.EndElement:
			inside = ""
		case xml.CharData:
			if inside == "text" {
				words = append(words, string(token))
			}
		}
	}
}

func checkNamesStayText(t *testing.T, m *model.Model, svg string) {
	t.Helper()
	words, elements := readSVG(t, svg)
	if elements["script"]+elements["b"] > 0 || strings.Contains(svg, `NaN"`) {
		t.Errorf("stray markup or figures: %v", elements)
	}
	names := outputLabels(m)
	for _, in := range m.Inputs {
		names = append(names, printable(in.Name))
	}
	for _, name := range names {
		if !slices.Contains(words, name) {
			t.Errorf("%q is not among the words shown: %q", name, words)
		}
	}
}

func TestSVGShowsNamesAsText(t *testing.T) {
	for _, s := range subjects() {
		checkNamesStayText(t, s.Model, string(exported(t, s.Model, Options{Format: SVG})))
	}
}

func TestGraphvizShowsNamesAsText(t *testing.T) {
	b := newBench(t, "dot")
	for seed := range uint64(10) {
		m, _ := modeltest.Random(seed)
		b.write("network.dot", exported(t, m, Options{Format: Dot}))
		checkNamesStayText(t, m, b.run("dot", "-Tsvg", "network.dot"))
	}
}

func TestDiagramsLeaveOutDeadConnections(t *testing.T) {
	rng, tanh := rand.New(rand.NewPCG(1, 2)), nn.Function{Activation: nn.Tanh}
	hidden := nn.NewLayer(rng, 2, 3, tanh, 1)
	hidden.Mask, hidden.Weights[0] = []bool{false, true, true, true, true, true}, 0
	hidden.Active = []bool{true, true, false}
	m := &model.Model{Network: nn.Plain(hidden, nn.NewLayer(rng, 3, 1, tanh, 1))}
	if got, want := strings.Count(string(exported(t, m, Options{Format: Dot})), "->"), m.Network.Structure().Connections; got != want {
		t.Errorf("%d edges, want %d", got, want)
	}
}

func TestDiagramOfALargeNetworkStaysSmall(t *testing.T) {
	rng, relu := rand.New(rand.NewPCG(1, 2)), nn.Function{Activation: nn.ReLU}
	first := nn.NewLayer(rng, 784, 256, relu, 1)
	first.Row(0)[700] = 100
	svg := exported(t, &model.Model{Network: nn.Plain(first, nn.NewLayer(rng, 256, 10, relu, 1))}, Options{Format: SVG})
	words, _ := readSVG(t, string(svg))
	if len(svg) > 100_000 || !slices.Contains(words, "x701") || !slices.Contains(words, fmt.Sprintf("+%d more", 784-16)) {
		t.Errorf("%d bytes, showing %q", len(svg), words)
	}
}
