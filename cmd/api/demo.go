package main

import (
	"context"
	"fmt"
	"io"

	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/service"
)

// demo breeds a classifier for the built-in table, and says what to try with it at url.
func demo(ctx context.Context, svc *service.Service, out io.Writer, url string, guarded bool) error {
	job, err := svc.Submit(ctx, service.Spec{
		Kind: service.KindEvolve,
		Name: "demo",
		Data: &service.Data{Options: problem.Options{Dataset: service.Penguins, Target: problem.Names{"species"}}},
	}, "")
	if err != nil {
		return err
	}
	fmt.Fprint(out, "\nBreeding a network that tells a penguin's species from its measurements.\n\n")
	fmt.Fprintln(out, "generation  best error  parameters")
	for update, err := range svc.Follow(ctx, job.ID, -1) {
		if err != nil {
			return err
		}
		for _, stat := range update.Stats {
			if stat.BestError != nil {
				fmt.Fprintf(out, "%10d  %10.5f  %10d\n", stat.Step, *stat.BestError, stat.Parameters)
			}
		}
		job = update.Job
	}
	if job.Status != service.Succeeded {
		fmt.Fprintf(out, "\nThe job is %s: see %s/v1/jobs/%s\n", job.Status, url, job.ID)
		return nil
	}
	result := job.Result
	fmt.Fprintf(out, "\nBred a network of %d parameters in %.1f s.\n", result.Parameters, result.Seconds)
	fmt.Fprintf(out, "Test accuracy: %.1f%% on %d rows that it never saw. Guessing the commonest species gets %.1f%%.\n",
		100*(1-*result.Test.ErrorRate), result.Test.Rows, 100*(1-*result.Baseline.ErrorRate))

	curl := "curl"
	if guarded {
		curl += ` -H "Authorization: Bearer $NETBREED_TOKEN"`
	}
	fmt.Fprintf(out, nextSteps, curl, url, result.Network)
	return nil
}

const nextSteps = `
Predict with it:
  %[1]s %[2]s/v1/networks/%[3]s/predict -d '{"rows":[{"island":"Biscoe","bill_length_mm":47.5,"bill_depth_mm":15,"flipper_length_mm":218,"body_mass_g":4950,"sex":"female","year":2009}]}'
Take it away as C:
  %[1]s '%[2]s/v1/networks/%[3]s?format=c'
Breed for a table of your own:
  %[1]s --data-binary @homes.csv '%[2]s/v1/datasets?name=homes'
  %[1]s %[2]s/v1/jobs -H 'Prefer: wait=60' -d '{"kind":"evolve","data":{"dataset":"homes","target":"price"}}'

The page is at %[2]s/ and the API at %[2]s/swagger/index.html
Serving until Ctrl-C.
`
