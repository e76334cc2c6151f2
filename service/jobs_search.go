package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/store"
)

// SearchJobs lists, newest first, the jobs that have every word of text in their
// id, name, kind, status, dataset id or target, in any letter case.
func (s *Service) SearchJobs(ctx context.Context, text string, q Query) (Page[Job], error) {
	words := strings.Fields(strings.ToLower(text))
	if len(words) == 0 {
		return s.Jobs(ctx, q)
	}
	return list(q,
		func(cursor string, limit int) ([]store.Job, error) { return s.findJobs(ctx, words, cursor, limit) },
		func(r *store.Job) string { return r.ID },
		showJob)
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
