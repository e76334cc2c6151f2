package api

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/service"
)

// noisy returns a table in which y is 3a + b² and noise, which is five times as wide at the site "far". Its true values come with it.
func noisy(seed uint64, rows int) (file string, truth []float64, far []bool) {
	rng := rand.New(rand.NewPCG(seed, 0))
	return table("a,b,site,y,high", rows, func(int) string {
		a, b, site, noise := rng.NormFloat64(), 4*rng.Float64()-2, "near", 0.2*rng.NormFloat64()
		if rng.IntN(2) == 0 {
			site, noise = "far", 5*noise
		}
		y := 3*a + b*b + noise
		truth, far = append(truth, y), append(far, site == "far")
		return fmt.Sprintf("%.4f,%.4f,%s,%.4f,%t", a, b, site, y, y > 5)
	}), truth, far
}

// backprop trains on the noisy table, and returns the network's path.
func (c *client) backprop(target, ignored string) string {
	file, _, _ := noisy(1, 4000)
	job := c.run(fmt.Sprintf(`{"kind":"backprop","seed":1,"data":{"dataset":%q,"target":%q,"ignore":[%q]},"training":{"epochs":30}}`,
		c.upload("", file).ID, target, ignored))
	return "/v1/networks/" + job.Result.Network
}

func (c *client) predictCSV(network, query, file string, headers ...string) response {
	return c.post(network+"/predict?"+query, file, append(headers, "Content-Type", "text/csv")...)
}

func TestIntervalsCoverAndAreWiderWhereErrorsAre(t *testing.T) {
	c := start(t)
	network := c.imported(c.get(c.backprop("y", "high")).body) // so all that they need is in the JSON
	file, truth, far := noisy(2, 4000)
	var a Answer
	c.predictCSV(network, "interval=0.9", file).want(http.StatusOK).into(&a)
	rows, covered, width := map[bool]float64{}, map[bool]float64{}, map[bool]float64{}
	for i, interval := range a.Intervals {
		rows[far[i]]++
		width[far[i]] += interval[1] - interval[0]
		if interval[0] <= truth[i] && truth[i] <= interval[1] {
			covered[far[i]]++
		}
	}
	for _, site := range []bool{false, true} {
		if share := covered[site] / rows[site]; !(share > 0.84 && share < 0.96) {
			t.Errorf("far=%t: the intervals cover %.3f", site, share)
		}
	}
	if ratio := width[true] / width[false]; !(ratio > 3) {
		t.Errorf("intervals are %.1f times as wide where the noise is 5 times", ratio)
	}

	c.predictCSV(network, "interval=0.999", file).refused(http.StatusBadRequest, "at most 0.995")
	edited := c.post(network+"/edits", `{"edits":[{"op":"add_layer","layer":0}]}`).want(http.StatusCreated).Header.Get("Location")
	c.predictCSV(edited, "interval=0.9", file).refused(http.StatusBadRequest, "held-out rows")
	for _, query := range []string{"interval=90", "interval=NaN", "interval=", "threshold=0.2", "explain=yes"} {
		name, _, _ := strings.Cut(query, "=")
		c.predictCSV(network, query, file).refused(http.StatusBadRequest, name)
	}
}

func TestContributionsAddUpAndMatchAdditiveTerms(t *testing.T) {
	c := start(t)
	network := c.backprop("y", "high")
	const file = "a,b,site\n0,0,near\n1,0,near\n0,1.5,near\n-1,-1.5,far\n"
	var a Answer
	c.predictCSV(network, "explain=true", file).want(http.StatusOK).into(&a)
	for i, terms := range [][2]float64{{0, 0}, {3, 0}, {0, 2.25}, {-3, 2.25}} {
		got, first := a.Contributions[i], a.Contributions[0]
		if sum := a.Base.(float64) + got["a"] + got["b"] + got["site"]; !(math.Abs(sum-a.Predictions[i].(float64)) < 1e-4) {
			t.Errorf("row %d: %v and the base make %g, not %v", i, got, sum, a.Predictions[i])
		}
		if !(math.Abs(got["a"]-first["a"]-terms[0]) < 0.3 && math.Abs(got["b"]-first["b"]-terms[1]) < 0.3 && math.Abs(got["site"]) < 0.2) {
			t.Errorf("row %d has %v, where the first has %v; want differences of %v", i, got, first, terms)
		}
	}
	lines, err := csv.NewReader(strings.NewReader(c.predictCSV(network, "explain=true&interval=0.5", file, "Accept", "text/csv").body)).ReadAll()
	must(t, err)
	if want := []string{"y", "low", "high", "base", "contribution_a", "contribution_b", "contribution_site"}; !slices.Equal(lines[0], want) {
		t.Errorf("the CSV has the columns %q", lines[0])
	}
}

func TestThresholdMovesTheClassAndWhatIsExplained(t *testing.T) {
	c := start(t)
	network := c.backprop("high", "y")
	file, _, _ := noisy(2, 300)
	for _, threshold := range []float64{0.02, 0.9, 0} { // the last leaves it out, after others have set it
		query := fmt.Sprint("explain=true&threshold=", threshold)
		if threshold == 0 {
			query, threshold = "explain=true", 0.5
		}
		var a Answer
		c.predictCSV(network, query, file).want(http.StatusOK).into(&a)
		for i, class := range a.Predictions {
			if p := a.Probabilities[i]["true"]; (class == "true") != (p >= threshold) {
				t.Fatalf("%s: a probability of %g gives %v", query, p, class)
			}
			sum := a.Base.([]any)[i].(float64)
			for _, share := range a.Contributions[i] {
				sum += share
			}
			if want := a.Probabilities[i][class.(string)]; !(math.Abs(sum-want) < 1e-5) {
				t.Fatalf("%s: the contributions make %g, not %g", query, sum, want)
			}
		}
	}
	c.predictCSV(network, "threshold=20", file).refused(http.StatusBadRequest, "threshold", "at most 1")
	c.predictCSV(network, "interval=0.9", file).refused(http.StatusBadRequest, "one number")
}

func TestBadWeightsAndMetricsAreNamed(t *testing.T) {
	c := start(t)
	id := c.upload("", table("x,y,debt,gaps,site", 40, func(i int) string {
		return fmt.Sprintf("%d,%g,%d,%s,%c", i*7%40, math.Sin(float64(i)), i%5-1, []string{"1", "2", ""}[i%3], 'a'+i%2)
	})).ID
	for field, words := range map[string][]string{
		`"weight":"debt"`: {"data.weight", "debt", "-1"}, `"weight":"gaps"`: {"data.weight", "empty"}, `"weight":"site"`: {"data.weight", "numbers"},
		`"weight":"absent"`: {"data.weight", "absent"}, `"metric":"mape"`: {"data.metric", "mape"}, `"metric":"auc"`: {"auc", "does not suit"},
		`"metric":"poisson"`: {"poisson", "negative"},
	} {
		c.post("/v1/jobs", fmt.Sprintf(`{"kind":"evolve","data":{"dataset":%q,"target":"y",%s}}`, id, field)).refused(http.StatusBadRequest, words...)
	}
}

func TestEvaluateWarnsOfRowsThatWereLearnt(t *testing.T) {
	c := start(t)
	network := c.backprop("high", "y")
	for seed, want := range map[uint64]string{1: "2800 of the 4000 rows", 2: ""} {
		file, _, _ := noisy(seed, 4000)
		var e service.Evaluation
		c.post(network+"/evaluate", fmt.Sprintf(`{"dataset":%q}`, c.upload("", file).ID)).want(http.StatusOK).into(&e)
		if got := strings.Join(e.Warnings, ""); !strings.HasPrefix(got, want) || want == "" && got != "" || e.Rows != 4000 {
			t.Errorf("table %d: scored %d rows, with the warnings %q", seed, e.Rows, got)
		}
	}
}

func TestRankingPlotsStateTheTestScores(t *testing.T) {
	c := start(t)
	file, _, _ := noisy(1, 1000)
	c.upload("name=noisy", file)
	job := c.run(`{"kind":"backprop","seed":1,"data":{"dataset":"noisy","target":"high","ignore":["y"]},"training":{"epochs":5}}`)
	for name, area := range map[string]float64{"roc": *job.Result.Test.AUC, "precision_recall": *job.Result.Test.AveragePrecision} {
		if svg := c.get("/v1/jobs/" + job.ID + "/plots/" + name).want(http.StatusOK).body; !strings.Contains(svg, fmt.Sprintf(" %.3f<", area)) {
			t.Errorf("%s does not state %.3f", name, area)
		}
	}
	job = c.run(`{"kind":"backprop","data":{"dataset":"penguins","target":"body_mass_g"},"training":{"epochs":1}}`)
	c.get("/v1/jobs/"+job.ID+"/plots/roc").refused(http.StatusBadRequest, "predicts numbers")
}

func TestEachNetworkOfTheFrontHasItsOwnTestScore(t *testing.T) {
	c := start(t)
	job := c.run(`{"kind":"evolve","seed":1,"data":{"dataset":"penguins","target":"body_mass_g","metric":"mae"},"budget":{"seconds":1.5}}`)
	var front service.Page[service.FrontPoint]
	c.get("/v1/jobs/" + job.ID + "/pareto").want(http.StatusOK).into(&front)
	if len(front.Items) == 0 {
		t.Fatal("the front is empty")
	}
	for _, item := range front.Items {
		if item.Test == nil || item.Test.Rows != job.Result.Test.Rows || (*item.Test.MAE == *job.Result.Test.MAE) != (item.NetworkID == job.Result.Network) {
			t.Errorf("got %s, where the result has %s", encode(item), encode(job.Result.Test))
		}
	}
}

func TestTheMetricDecidesBetweenMedianAndMean(t *testing.T) {
	c, rng := start(t), rand.New(rand.NewPCG(1, 0))
	c.upload("name=costs", table("x,cost", 6000, func(int) string {
		x := rng.Float64()
		return fmt.Sprintf("%.4f,%.4f", x, (1+3*x)*rng.ExpFloat64())
	}))
	for metric, want := range map[string]float64{"rmse": 2.5, "poisson": 2.5, "mae": 2.5 * math.Ln2} {
		job := c.run(fmt.Sprintf(`{"kind":"backprop","seed":1,"data":{"dataset":"costs","target":"cost","metric":%q},"training":{"epochs":20}}`, metric))
		var a Answer
		c.post("/v1/networks/"+job.Result.Network+"/predict", `{"rows":[{"x":0.5}]}`).want(http.StatusOK).into(&a)
		if got := a.Predictions[0].(float64); !(math.Abs(got/want-1) < 0.1) {
			t.Errorf("under %s the answer is %.2f, want %.2f", metric, got, want)
		}
	}
}
