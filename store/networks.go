package store

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Network describes a stored network. Its weights are read with [Store.Model].
type Network struct {
	ID        string
	JobID     string       // the job that made it, if any; that job may be gone
	DatasetID string       // the dataset that it was made from, if any; that too may be gone
	Spec      []byte       // of the job that trained it on a table, which tells the rows that it has seen
	Kept      bool         // false for a champion, which is not listed and goes when its job does
	Structure nn.Structure `gorm:"serializer:json"`
	CreatedAt time.Time

	document []byte
}

// NewNetwork returns a record of m, with a new id, that is ready to be stored.
func NewNetwork(m *model.Model) (*Network, error) {
	plain, err := m.Document() // json.Marshal would check all that m's own method writes
	if err != nil {
		return nil, err
	}
	document, err := pack(plain)
	if err != nil {
		return nil, err
	}
	return &Network{ID: NewID("net"), Kept: true, Structure: m.Structure(), document: document}, nil
}

// CreateNetwork stores a record made by [NewNetwork].
func (s *Store) CreateNetwork(ctx context.Context, n *Network) error {
	return s.write(ctx, n.insert)
}

// once makes an insert idempotent, for a retry after a commit that was never acknowledged.
var once = clause.OnConflict{DoNothing: true}

func (n *Network) insert(tx *gorm.DB) error {
	if err := tx.Clauses(once).Create(n).Error; err != nil {
		return err
	}
	return putBlob(tx, n.ID, content, n.document)
}

// Network returns the record of a network.
func (s *Store) Network(ctx context.Context, id string) (*Network, error) {
	return take[Network](s.read(ctx), "network", id)
}

// Model returns the network itself.
func (s *Store) Model(ctx context.Context, id string) (*model.Model, error) {
	record, err := s.Network(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := ReserveNetwork(ctx, record.Structure); err != nil {
		return nil, err
	}
	document, err := s.Blob(ctx, id, content)
	if err != nil {
		return nil, err
	}
	if document == nil {
		return nil, notFound("network", id)
	}
	text, err := unpack(document)
	if err != nil {
		return nil, err
	}
	m := new(model.Model)
	return m, m.UnmarshalJSON(text)
}

// Networks returns up to limit kept networks older than the id before, newest first.
func (s *Store) Networks(ctx context.Context, before string, limit int) ([]Network, error) {
	return newest[Network](s.read(ctx).Where("kept = ?", true), before, limit)
}

// DeleteNetwork deletes a network, unless an alias names it, or a job made it or starts from it.
func (s *Store) DeleteNetwork(ctx context.Context, id string) error {
	if alias, err := s.Alias(ctx, id); err == nil {
		id = alias.NetworkID
	}
	return s.erase(ctx, func(tx *gorm.DB) error {
		n, err := take[Network](tx.Clauses(forUpdate), "network", id)
		if err != nil {
			return err
		}
		if err := refuseIfAliased(tx, id); err != nil {
			return err
		}
		if err := refuseIfNeeded(tx.Where("network_id = ? OR id = ?", id, n.JobID), "network", id); err != nil {
			return err
		}
		if err := refuseIfAncestor(tx, "network", id); err != nil {
			return err
		}
		if err := chunksOf(tx, id, content).Delete(&chunk{}).Error; err != nil {
			return err
		}
		return tx.Delete(n).Error
	})
}

// NewNetwork returns a record of m as a network that j made.
func (j *Job) NewNetwork(m *model.Model) (*Network, error) {
	n, err := NewNetwork(m)
	if err == nil {
		n.JobID, n.DatasetID = j.ID, j.DatasetID
		if m.Tabular() {
			n.Spec = j.Spec
		}
	}
	return n, err
}
