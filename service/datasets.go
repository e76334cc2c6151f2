package service

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// TableCacheBytes bounds the tables that are kept in memory between uses.
const TableCacheBytes = 256 << 20

// A Dataset describes an uploaded or built-in table.
type Dataset struct {
	ID string `json:"id"`
	// Works wherever the id does, and means the newest upload of that name.
	Name    string   `json:"name"`
	Rows    int      `json:"rows"`
	Columns []Column `json:"columns"`
	// What the reader skipped or assumed.
	Warnings []string `json:"warnings"`
	// Whether it comes with the service, and so cannot be deleted.
	BuiltIn bool `json:"built_in,omitempty"`
	// Whether it is patterns, which are used whole and take no target.
	Patterns  bool      `json:"patterns,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
}

// A Column describes one column of a dataset.
type Column struct {
	Name string       `json:"name"`
	Type dataset.Type `json:"type"`
	// How many of its cells have no value.
	Missing int `json:"missing"`
	// Why it is ignored.
	Reason string `json:"reason,omitempty"`
	// Its first few different values, as they were read.
	Sample []any `json:"sample,omitempty"`
	// The least of its numbers, dates or times.
	Min any `json:"min,omitempty"`
	// The greatest.
	Max any `json:"max,omitempty"`
	// The word that stood with its numbers, such as bhp.
	Unit string `json:"unit,omitempty"`
}

// CreateDataset reads a file and stores it as a table. The name may be empty.
func (s *Service) CreateDataset(ctx context.Context, name string, file io.Reader, options dataset.ReadOptions) (*Dataset, error) {
	if err := validateName(name); err != nil {
		return nil, err
	}
	if _, taken := dataset.Gate(name); taken {
		return nil, apperr.Errorf(apperr.Conflict, "the name %q belongs to built-in patterns; give another with name=", name)
	}
	if strings.Contains(name, "/") {
		return nil, invalidf("name must have no slash, as it goes into URLs; got %q", name)
	}
	options, free := s.reserveForFile(ctx, options)
	defer free()
	table, err := dataset.Read(file, options)
	if err != nil {
		return nil, unreadable(err)
	}
	record := store.Dataset{Name: name}
	if record.Description, err = json.Marshal(describeTable(table)); err != nil {
		return nil, err
	}
	err = s.store.CreateDataset(ctx, &record, func(w io.Writer) error {
		_, err := table.WriteTo(w)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.tables.Add(record.ID, table)
	created, err := showDataset(&record)
	return &created, err
}

// Dataset returns the dataset with the given id, or else the newest of that name.
func (s *Service) Dataset(ctx context.Context, ref string) (*Dataset, error) {
	record, err := s.findDataset(ctx, ref)
	if err != nil {
		return nil, err
	}
	found, err := showDataset(record)
	return &found, err
}

// Datasets lists the uploads, newest first, and then what is built in.
func (s *Service) Datasets(ctx context.Context, q Query) (Page[Dataset], error) {
	return list(q, func(cursor string, limit int) ([]store.Dataset, error) {
		if at := indexOfBuiltIn(cursor); at >= 0 {
			return builtIns()[at+1:], nil
		}
		uploads, err := s.store.Datasets(ctx, cursor, limit)
		return slices.Concat(uploads, builtIns()), err
	}, func(d *store.Dataset) string { return d.ID }, showDataset)
}

// DeleteDataset deletes a dataset, unless a job uses it.
func (s *Service) DeleteDataset(ctx context.Context, ref string) error {
	record, err := s.findDataset(ctx, ref)
	if err != nil {
		return err
	}
	if indexOfBuiltIn(record.ID) >= 0 {
		return apperr.Errorf(apperr.Conflict, "dataset %s is built in, and cannot be deleted", record.Name)
	}
	if err := s.store.DeleteDataset(ctx, record.ID); err != nil {
		return err
	}
	s.tables.Remove(record.ID)
	return nil
}

func (s *Service) findDataset(ctx context.Context, ref string) (*store.Dataset, error) {
	if at := indexOfBuiltIn(ref); at >= 0 {
		return &builtIns()[at], nil
	}
	record, err := s.store.Dataset(ctx, ref)
	if apperr.KindOf(err) == apperr.NotFound && ref == penguinsName {
		return s.findDataset(ctx, Penguins)
	}
	return record, err
}

// table returns the rows of a dataset that is not patterns, and its id.
func (s *Service) table(ctx context.Context, ref string) (*dataset.Table, string, error) {
	record, err := s.findDataset(ctx, ref)
	if err != nil {
		return nil, "", err
	}
	table, err := s.tables.Get(record.ID, func() (*dataset.Table, error) {
		if record.ID == Penguins {
			return dataset.Penguins(), nil
		}
		// Others may be waiting for this load, so cancelling one caller must not end it.
		return dataset.ReadStored(s.store.DatasetContent(context.WithoutCancel(ctx), record.ID))
	})
	return table, record.ID, err
}

func tableBytes(t *dataset.Table) (size int64) {
	const stringHeader = 16
	for _, column := range t.Columns {
		size += 4 * int64(len(column.Values))
		for _, label := range column.Categories {
			size += stringHeader + int64(len(label))
		}
	}
	return size
}

func describeTable(t *dataset.Table) Dataset {
	d := Dataset{Rows: t.Rows, Warnings: append([]string{}, t.Warnings...)}
	for _, c := range t.Columns {
		const sampled = 5
		column := Column{Name: c.Name, Type: c.Type, Missing: c.Missing, Reason: c.Reason, Sample: c.Examples(sampled), Unit: c.Format.Unit}
		column.Min, column.Max = c.Range()
		d.Columns = append(d.Columns, column)
	}
	return d
}

func showDataset(record *store.Dataset) (d Dataset, err error) {
	err = json.Unmarshal(record.Description, &d)
	d.ID, d.Name, d.CreatedAt = record.ID, record.Name, record.CreatedAt.UTC()
	return d, err
}
