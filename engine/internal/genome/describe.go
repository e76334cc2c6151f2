package genome

import (
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/job"
)

// Describe returns a generation as a job reports it. The caller names the champion, and the statistic's parameters.
func Describe(p *evolve.Population[Genome]) (job.Stat, []job.Member) {
	members := make([]job.Member, len(p.Members))
	for i, m := range p.Members {
		s := m.Genome.Scored().Structure()
		members[i] = job.Member{
			Member: i, Parents: m.Parents, Hidden: s.Hidden, Experts: s.Experts, Parameters: s.Parameters,
			Error: job.Defined(m.Error), Fitness: m.Fitness,
		}
		if m.Parents == nil {
			members[i].Parents = []int{} // not null, in JSON
		}
	}
	return job.Stat{Step: p.Generation, BestError: job.Defined(p.Lowest), MeanError: job.Defined(p.MeanError())}, members
}
