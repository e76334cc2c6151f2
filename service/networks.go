package service

import (
	"bytes"
	"cmp"
	"context"
	"time"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// A NetworkSummary describes a network without its weights.
type NetworkSummary struct {
	ID        string       `json:"id"`
	Structure nn.Structure `json:"structure"`
	// For a network made from a table, the name of its job.
	Name string `json:"name,omitempty"`
	// The job that made it, which may since have been deleted.
	Job string `json:"job,omitempty"`
	// The dataset that it was made from, which may since have been deleted.
	Dataset   string    `json:"dataset,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

// Edits are structural operations to make on a network.
type Edits struct {
	// Made in order, all or none.
	Edits []nn.Edit `json:"edits" binding:"required"`
	// Fixes the random weights of new nodes and layers. Default 0.
	Seed uint64 `json:"seed"`
}

// ImportNetwork stores the network that the JSON describes.
func (s *Service) ImportNetwork(ctx context.Context, data []byte) (*model.Document, error) {
	m, err := ParseNetwork(data)
	if err != nil {
		return nil, err
	}
	return s.createNetwork(ctx, m, new(store.Network))
}

// ParseNetwork returns the network that the JSON describes.
func ParseNetwork(data []byte) (*model.Model, error) {
	if bytes.Count(data, []byte("[")) > MaxObjects { // each costs many times its text
		return nil, apperr.Errorf(apperr.TooLarge, "the network holds more than %d lists; send one with fewer nodes", MaxObjects)
	}
	var document model.Document
	// Fields from a newer format are better explained by its number.
	if err := Decode(data, &document); err != nil && document.Format <= nn.Format {
		return nil, err
	}
	m, err := document.Model()
	return m, invalid(err)
}

// EditNetwork stores an edited copy of a network.
func (s *Service) EditNetwork(ctx context.Context, id string, edits Edits) (*model.Document, error) {
	original, err := s.network(ctx, id)
	if err != nil {
		return nil, err
	}
	if len(edits.Edits) == 0 {
		return nil, invalidf(`edits is empty; list at least one, such as {"op":"add_layer","layer":0}`)
	}
	edited := *original.model
	edited.Calibration = nil // it holds only for the old weights
	if edited.Network, err = edited.Network.Apply(ctx, random.New(edits.Seed), edits.Edits...); err != nil {
		return nil, invalid(err)
	}
	return s.createNetwork(ctx, &edited, original.record)
}

func (s *Service) createNetwork(ctx context.Context, m *model.Model, original *store.Network) (*model.Document, error) {
	record, err := store.NewNetwork(m)
	if err != nil {
		return nil, err
	}
	record.DatasetID, record.Spec = original.DatasetID, original.Spec
	if err := s.store.CreateNetwork(ctx, record); err != nil {
		return nil, err
	}
	s.networks.Add(record.ID, s.newCachedNetwork(record, m))
	return showNetwork(m, record.ID)
}

func showNetwork(m *model.Model, id string) (*model.Document, error) {
	document, err := m.Document()
	document.ID = id
	return &document, err
}

// Networks lists the networks, newest first.
func (s *Service) Networks(ctx context.Context, q Query) (Page[NetworkSummary], error) {
	return list(q,
		func(cursor string, limit int) ([]store.Network, error) { return s.store.Networks(ctx, cursor, limit) },
		func(n *store.Network) string { return n.ID },
		func(n *store.Network) (_ NetworkSummary, err error) {
			var spec Spec
			if len(n.Spec) > 0 {
				err = json.Unmarshal(n.Spec, &spec)
			}
			return NetworkSummary{n.ID, n.Structure, spec.Name, n.JobID, n.DatasetID, n.CreatedAt.UTC()}, err
		})
}

// DeleteNetwork deletes a network, unless a job needs it.
func (s *Service) DeleteNetwork(ctx context.Context, id string) error {
	if err := s.store.DeleteNetwork(ctx, id); err != nil {
		return err
	}
	s.networks.Remove(id)
	return nil
}

// JSON is the format of a network's own document, beside those of package export.
const JSON export.Format = "json"

// ExportNetwork returns a network as a file.
func (s *Service) ExportNetwork(ctx context.Context, id string, options export.Options) ([]byte, error) {
	network, err := s.network(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.export(ctx, network.model, network.record.ID, network.record.DatasetID, options)
}

// ExportBest returns a job's best network so far as a file.
func (s *Service) ExportBest(ctx context.Context, jobID string, options export.Options) ([]byte, error) {
	record, err := s.store.Job(ctx, jobID)
	if err != nil {
		return nil, err
	}
	best, id, err := s.Best(ctx, jobID)
	if err != nil {
		return nil, err
	}
	return s.export(ctx, best, id, record.DatasetID, options)
}

func (s *Service) export(ctx context.Context, m *model.Model, id, datasetID string, options export.Options) ([]byte, error) {
	if options.Format == JSON {
		if options.Prefix != "" || options.Precision != "" {
			return nil, invalidf("prefix and precision are for source code; add format=c, or leave them out")
		}
		document, err := showNetwork(m, id)
		if err != nil {
			return nil, err
		}
		return json.Marshal(document)
	}
	if options.Precision == export.Int8 && m.Tabular() {
		// A network of the built-in table has no dataset id. The export ignores a sample that lacks the model's columns.
		sample, _, err := s.table(ctx, cmp.Or(datasetID, Penguins))
		if err != nil && apperr.KindOf(err) != apperr.NotFound {
			return nil, err
		}
		options.Sample = sample
	}
	var file bytes.Buffer
	err := export.Write(&file, m, options)
	return file.Bytes(), invalid(err)
}
