package api

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/landscape/formula"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/service"
)

func TestTheDocsStateTheLimitsInForce(t *testing.T) {
	limits := map[string]int64{
		"api.MaxJSONBytes":          MaxJSONBytes,
		"service.MaxObjects":        service.MaxObjects,
		"api.MaxHeaderBytes":        MaxHeaderBytes,
		"service.MaxName":           service.MaxName,
		"service.MaxLimit":          service.MaxLimit,
		"service.MaxPredictions":    service.MaxPredictions,
		"api.ClientTimeout":         int64(ClientTimeout),
		"api.MinBodyRate":           MinBodyRate,
		"api.IdleTimeout":           int64(IdleTimeout),
		"api.MaxWait":               int64(MaxWait),
		"dataset.MaxBytes":          dataset.MaxBytes,
		"dataset.MaxRowBytes":       dataset.MaxRowBytes,
		"dataset.MaxCellBytes":      dataset.MaxCellBytes,
		"dataset.MaxRows":           dataset.MaxRows,
		"dataset.MaxColumns":        dataset.MaxColumns,
		"dataset.MaxCells":          dataset.MaxCells,
		"dataset.MaxSkip":           dataset.MaxSkip,
		"dataset.MaxCategories":     dataset.MaxCategories,
		"dataset.MaxCategoryBytes":  dataset.MaxCategoryBytes,
		"dataset.MaxWindow":         dataset.MaxWindow,
		"problem.MaxClasses":        problem.MaxClasses,
		"model.MaxConfusion":        model.MaxConfusion,
		"nn.MaxParameters":          nn.MaxParameters,
		"nn.MaxHidden":              nn.MaxHidden,
		"nn.MaxNodes":               nn.MaxNodes,
		"nn.MaxExperts":             nn.MaxExperts,
		"nn.MaxEdits":               nn.MaxEdits,
		"service.MaxQueuedJobs":     service.MaxQueuedJobs,
		"service.MaxAttempts":       service.MaxAttempts,
		"service.MaxSeed":           service.MaxSeed,
		"service.MaxSeconds":        service.MaxSeconds,
		"fit.MaxEpochs":             fit.MaxEpochs,
		"fit.MaxBatchSize":          fit.MaxBatchSize,
		"mixture.MaxRestarts":       mixture.MaxRestarts,
		"breed.MaxPopulation":       breed.MaxPopulation,
		"breed.MaxGenerations":      breed.MaxGenerations,
		"landscape.MaxPoints":       landscape.MaxPoints,
		"formula.MaxLength":         formula.MaxLength,
		"formula.MaxDepth":          formula.MaxDepth,
		"service.MaxShownValues":    service.MaxShownValues,
		"service.TableCacheBytes":   service.TableCacheBytes,
		"service.NetworkCacheBytes": service.NetworkCacheBytes,
	}
	units := map[string]int64{"": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "s": int64(time.Second)}
	page, err := os.ReadFile("../docs/limits.md")
	must(t, err)
	rows := regexp.MustCompile("\\| ([\\d,]+) ?(\\w*) \\| `(.+)` \\|").FindAllStringSubmatch(string(page), -1)
	if len(rows) != len(limits) {
		t.Errorf("the page states %d limits, want %d", len(rows), len(limits))
	}
	for _, row := range rows {
		stated, _ := strconv.ParseInt(strings.ReplaceAll(row[1], ",", ""), 10, 64)
		if stated*units[row[2]] != limits[row[3]] {
			t.Errorf("%s is %d, and the page says %s %s", row[3], limits[row[3]], row[1], row[2])
		}
	}
}
