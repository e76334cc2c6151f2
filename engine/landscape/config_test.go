package landscape

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

func TestResolveSaysWhatIsWrong(t *testing.T) {
	n := nn.Plain(stack(random.New(1), nn.Sigmoid, nn.Sigmoid, 2, 2, 1)...)
	l := &n.Experts[0][0]
	l.Mask, l.Active, l.Weights[1] = []bool{true, false, true, true}, []bool{true, false}, 0
	for section, want := range map[string]string{
		`{"x":{"weights":["w7"]}}`:                        `landscape.x.weights names "w7"; this network has weights w1 to w6 and biases b1 to b3`,
		`{"x":{"weights":["w01"]}}`:                       `names "w01"`,
		`{"x":{"weights":["b99999999999999999999"]}}`:     "this network has",
		`{"x":{"weights":["w2"]}}`:                        "w2, a connection that is masked",
		`{"x":{"weights":["b2"]}}`:                        "b2, whose node is inactive",
		`{"x":{"weights":["w1"]},"y":{"weights":["w1"]}}`: "landscape.y.weights names w1, which is in landscape.x.weights already",
		`{"x":{"weights":["w1"]},"fixed":{"w1":1}}`:       "landscape.fixed names w1, which is in",
		`{"fixed":{"w1":1e39}}`:                           "landscape.fixed.w1 must lie within",
		`{"x":{"weights":[]}}`:                            "landscape.x.weights is empty",
		`{"x":{"weights":["w1"],"direction":"random"}}`:   "both weights and a direction",
		`{"x":{"direction":"up"}}`:                        "landscape.x.direction must be random",
		`{"y":{}}`:                                        "landscape.y needs landscape.x",
		`{"x":{"range":[1,1]}}`:                           "landscape.x.range must be [low, high]",
		`{"x":{"range":[0,1e31]}}`:                        "landscape.x.range must lie within",
		`{"x":{"steps":0}}`:                               "landscape.x.steps must be from 2",
		`{"x":{"steps":4096},"y":{"steps":4097}}`:         "at most 16777216; got 16781312",
		`{"descent_from":[0]}`:                            "one value for each axis",
		`{"descent_from":[0,2]}`:                          "landscape.descent_from[1] must lie in landscape.y.range",
		`{"expression":"x"}`:                              "takes the place of data and network",
	} {
		c := config(n, section)
		if err := c.Resolve(gate("xor")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", section, err, want)
		}
	}
	for section, want := range map[string]string{
		`{}`:                                  "needs data",
		`{"expression":"z"}`:                  `landscape.expression names "z"`,
		`{"expression":"x","fixed":{"w1":1}}`: "landscape.fixed names weights",
		`{"expression":"x","x":{"weights":["w1"]}}`: "landscape.x moves weights",
	} {
		c := config(nil, section)
		if err := c.Resolve(nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", section, err, want)
		}
	}
}

func TestAResolvedConfigResolvesToItself(t *testing.T) {
	for _, section := range []string{`{}`, andCurve, `{"x":{"weights":["w1","b2"]}}`, `{"expression":"x*y"}`} {
		c, p := config(nil, section), gate("xor")
		if c.Landscape.Expression != nil {
			p = nil
		}
		must(0, c.Resolve(p))
		first := string(must(json.Marshal(c)))
		var again Config
		must(0, json.Unmarshal([]byte(first), &again))
		must(0, again.Resolve(p))
		if second := string(must(json.Marshal(again))); second != first || c.Memory(p) <= 0 {
			t.Errorf("%s became %s, in %d bytes", first, second, c.Memory(p))
		}
	}
}
