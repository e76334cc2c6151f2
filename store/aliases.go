package store

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/netbreed/netbreed/internal/apperr"
)

// An Alias is a name for a network, which can be moved to another.
type Alias struct {
	Name      string
	NetworkID string
	Version   int
	UpdatedAt time.Time
}

// TableName is for GORM, which takes "alias" for a plural.
func (Alias) TableName() string { return "aliases" }

// An AliasVersion is a network that an alias has named.
type AliasVersion struct {
	Name string `json:"-"`
	// 1, and one more for each move.
	Version int `json:"version"`
	// The id of the network, which may since have been deleted.
	NetworkID string    `json:"network"`
	CreatedAt time.Time `json:"created_at"`
}

func errNoAlias(name string) error {
	return apperr.Errorf(apperr.NotFound, "there is no alias %.200q; GET /v1/aliases lists them", name)
}

// SetAlias makes name mean a network, and reports whether the name is new. It is safe to repeat.
func (s *Store) SetAlias(ctx context.Context, name, networkID string) (created bool, err error) {
	err = s.write(ctx, func(tx *gorm.DB) error {
		n, err := take[Network](tx.Clauses(forUpdate), "network", networkID)
		if err != nil {
			return err
		}
		if err := tx.Model(n).Update("kept", true).Error; err != nil { // a champion now outlives its job
			return err
		}
		var moved []AliasVersion
		err = tx.Raw(`INSERT INTO aliases (name, network_id, version, updated_at) VALUES (?, ?, 1, ?)
			ON CONFLICT (name) DO UPDATE SET network_id = excluded.network_id, version = aliases.version + 1, updated_at = excluded.updated_at
			WHERE aliases.network_id <> excluded.network_id
			RETURNING name, version, network_id, updated_at AS created_at`, name, networkID, now()).Scan(&moved).Error
		if err != nil {
			return err
		}
		created = len(moved) > 0 && moved[0].Version == 1
		return insertAll(tx, moved)
	})
	return created, err
}

// Alias returns an alias.
func (s *Store) Alias(ctx context.Context, name string) (*Alias, error) {
	var found []Alias
	if isText(name) {
		if err := s.read(ctx).Find(&found, "name = ?", name).Error; err != nil {
			return nil, userError(err)
		}
	}
	if len(found) == 0 {
		return nil, errNoAlias(name)
	}
	return &found[0], nil
}

// AliasVersions returns up to limit of the versions that led to a, newest first.
func (s *Store) AliasVersions(ctx context.Context, a *Alias, limit int) (versions []AliasVersion, err error) {
	err = s.read(ctx).Where("name = ? AND version <= ?", a.Name, a.Version).Order("version DESC").Limit(limit).Find(&versions).Error
	return versions, userError(err)
}

// Aliases returns up to limit aliases whose names follow the given one, in order.
func (s *Store) Aliases(ctx context.Context, after string, limit int) (aliases []Alias, err error) {
	if !isText(after) {
		return nil, errCursor
	}
	err = s.read(ctx).Where("name > ?", after).Order("name").Limit(limit).Find(&aliases).Error
	return aliases, userError(err)
}

// DeleteAlias deletes an alias and its past. Its network stays.
func (s *Store) DeleteAlias(ctx context.Context, name string) error {
	if _, err := s.Alias(ctx, name); err != nil {
		return err
	}
	return s.write(ctx, func(tx *gorm.DB) error { return tx.Delete(&Alias{}, "name = ?", name).Error })
}

// refuseIfAliased returns a conflict if an alias names the network.
func refuseIfAliased(tx *gorm.DB, networkID string) error {
	var names []string
	if err := tx.Model(&Alias{}).Where("network_id = ?", networkID).Order("name").Limit(1).Pluck("name", &names).Error; err != nil || len(names) == 0 {
		return err
	}
	return apperr.Errorf(apperr.Conflict, "network %s has the alias %q; move or delete that alias first", networkID, names[0])
}
