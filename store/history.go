package store

import (
	"context"

	"github.com/go-json-experiment/json/v1"
	"gorm.io/gorm"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/apperr"
)

// A History is what some steps of a job add to its record.
type History struct {
	stats       []stat
	generations []generation
	champions   []*Network
}

type stat struct {
	JobID string
	Step  int
	Stat  job.Stat `gorm:"serializer:json"`
}

// A generation holds all its members in one row, since they may come by the
// ten thousand each second.
type generation struct {
	JobID      string
	Step       int
	ChampionID string
	Members    []byte
}

// NewHistory encodes the reports of j's steps, so that no transaction has to.
func NewHistory(j *Job, reports []job.Report) (h History, err error) {
	for _, report := range reports {
		step := report.Progress.Step
		for _, s := range report.Stats {
			h.stats = append(h.stats, stat{j.ID, s.Step, s})
			step = s.Step // a generation goes by the number in its statistics
		}
		if len(report.Members) == 0 {
			continue
		}
		g := generation{JobID: j.ID, Step: step}
		if g.Members, err = pack(report.Members); err != nil {
			return h, err
		}
		if report.Champion != nil {
			champion, err := j.NewNetwork(report.Champion)
			if err != nil {
				return h, err
			}
			champion.Kept, g.ChampionID = false, champion.ID
			h.champions = append(h.champions, champion)
		}
		h.generations = append(h.generations, g)
	}
	return h, nil
}

func (h History) insert(tx *gorm.DB) error {
	if err := insertAll(tx, h.stats); err != nil {
		return err
	}
	if err := insertAll(tx, h.generations); err != nil {
		return err
	}
	return insertNetworks(tx, h.champions)
}

// dropHistory deletes a job's statistics and generations, and the champions that no other job starts from.
func dropHistory(tx *gorm.DB, jobID string) error {
	return execAll(tx, jobID,
		// This locks every champion, so that none gains an alias halfway.
		"UPDATE networks SET kept = EXISTS (SELECT 1 FROM jobs WHERE network_id = networks.id) WHERE job_id = ? AND NOT kept",
		"DELETE FROM chunks WHERE holder_id IN (SELECT id FROM networks WHERE job_id = ? AND NOT kept)",
		"DELETE FROM networks WHERE job_id = ? AND NOT kept",
		"DELETE FROM generations WHERE job_id = ?",
		"DELETE FROM stats WHERE job_id = ?")
}

func insertAll[T any](tx *gorm.DB, rows []T) error {
	if len(rows) == 0 {
		return nil
	}
	return tx.Clauses(once).Create(rows).Error
}

func insertNetworks(tx *gorm.DB, networks []*Network) error {
	for _, n := range networks {
		if err := n.insert(tx); err != nil {
			return err
		}
	}
	return nil
}

// Stats returns up to limit of a job's statistics after the given step, in order.
func (s *Store) Stats(ctx context.Context, jobID string, after, limit int) ([]job.Stat, error) {
	var rows []stat
	err := s.read(ctx).Where("job_id = ? AND step > ?", jobID, after).Order("step").Limit(limit).Find(&rows).Error
	stats := make([]job.Stat, len(rows))
	for i, row := range rows {
		stats[i] = row.Stat
	}
	return stats, userError(err)
}

// Generation returns the members of one generation of a job, and the network
// id of its champion if it has one.
func (s *Store) Generation(ctx context.Context, jobID string, step int) (members []job.Member, champion string, err error) {
	var found []generation
	if err := s.read(ctx).Find(&found, "job_id = ? AND step = ?", jobID, step).Error; err != nil {
		return nil, "", userError(err)
	}
	if len(found) == 0 {
		return nil, "", apperr.Errorf(apperr.NotFound, "job %s has no generation %d; the statistics of an evolve job list its generations", jobID, step)
	}
	text, err := unpack(found[0].Members)
	if err == nil {
		err = json.Unmarshal(text, &members)
	}
	return members, found[0].ChampionID, err
}

// A FrontPoint is one network of a job's trade-off between size and error.
type FrontPoint struct {
	JobID string `json:"-"`
	Place int    `json:"-"`
	// The id of the network.
	NetworkID string `json:"network"`
	// Its live weights and biases.
	Parameters int `json:"parameters"`
	// The data that its C export holds.
	Bytes int `json:"bytes"`
	// The figure that the job minimises.
	Error float64 `json:"error"`
	// Its own score on the test rows, if there are any.
	Test *model.Score `json:"test,omitempty" gorm:"serializer:json"`
}

// Front returns a job's front, smallest network first.
func (s *Store) Front(ctx context.Context, jobID string) (front []FrontPoint, err error) {
	err = s.read(ctx).Where("job_id = ?", jobID).Order("place").Find(&front).Error
	return front, userError(err)
}
