package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/store"
)

// A JobQuery asks for one page of some of the jobs.
type JobQuery struct {
	Query
	Search string // words that must all be in a job's id, name, kind, status, dataset id or target, in any letter case
	Brief  bool   // whether to leave out each result's importance, which grows with the columns
}

// Jobs lists jobs, newest first.
func (s *Service) Jobs(ctx context.Context, q JobQuery) (Page[Job], error) {
	show := showJob
	if q.Brief {
		show = showBriefJob
	}
	return list(q.Query, func(cursor string, limit int) ([]store.Job, error) {
		if words := strings.Fields(strings.ToLower(q.Search)); len(words) > 0 {
			return s.findJobs(ctx, words, cursor, limit)
		}
		return s.store.Jobs(ctx, cursor, limit)
	}, func(r *store.Job) string { return r.ID }, show)
}

func showBriefJob(r *store.Job) (Job, error) {
	rest := *r
	rest.Result = nil
	j, err := showJob(&rest)
	if err != nil || len(r.Result) == 0 {
		return j, err
	}
	var brief struct {
		Result
		Importance json.RawMessage `json:"importance"` // hides the result's own, so that it is not decoded
	}
	j.Result = &brief.Result
	return j, json.Unmarshal(r.Result, &brief)
}

// findJobs matches here and not in SQL, as specs are bytes and the two databases fold case differently.
func (s *Service) findJobs(ctx context.Context, words []string, before string, limit int) ([]store.Job, error) {
	const batch = 500
	var ids []string
	for more := true; more && len(ids) < limit; {
		records, err := s.store.JobSpecs(ctx, before, batch)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			text, err := searchText(&r)
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
				ids = append(ids, r.ID)
			}
			before = r.ID
		}
		more = len(records) == batch
	}
	return s.store.JobsByID(ctx, ids[:min(len(ids), limit)])
}

func searchText(r *store.Job) (string, error) {
	var spec Spec
	err := json.Unmarshal(r.Spec, &spec)
	data := orZero(spec.Data)
	return strings.ToLower(fmt.Sprintln(r.ID, r.Status, spec.Kind, spec.Name, data.Dataset, strings.Join(data.Target, " "))), err
}
