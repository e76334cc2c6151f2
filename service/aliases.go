package service

import (
	"context"
	"strings"
	"time"

	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// An Alias is a name that works wherever a network's id does.
type Alias struct {
	Name string `json:"name"`
	// The id of the network that it means.
	Network string `json:"network"`
	// When it was last moved.
	UpdatedAt time.Time `json:"updated_at"`
	// The last 100 networks that it has meant, the present one first. Lists leave it out.
	History []store.AliasVersion `json:"history,omitempty"`
}

// An AliasTarget is what an alias is to mean.
type AliasTarget struct {
	// A network's id, or another alias, whose present network is taken.
	Network string `json:"network" binding:"required"`
}

// isAlias reports whether a reference to a network is a name, and not an id.
func isAlias(ref string) bool { return !strings.HasPrefix(ref, "net_") }

// SetAlias makes name mean a network from now on, and reports whether the name is new.
func (s *Service) SetAlias(ctx context.Context, name string, target AliasTarget) (_ *Alias, created bool, _ error) {
	if err := validateName(name); err != nil {
		return nil, false, err
	}
	if !isAlias(name) || strings.Trim(name, ".") == "" || strings.Contains(name, "/") {
		return nil, false, invalidf("an alias must not begin with net_, have a slash, or be only dots, as it goes into URLs in place of an id; got %q", name)
	}
	if target.Network == "" {
		return nil, false, invalidf(`network is missing; give a network's id, as in {"network":"net_…"}`)
	}
	id, err := s.networkID(ctx, target.Network)
	if err == nil {
		created, err = s.store.SetAlias(ctx, name, id)
	}
	if err != nil {
		return nil, false, fieldError("network", err)
	}
	alias, err := s.Alias(ctx, name)
	return alias, created, err
}

// Alias returns an alias with its history.
func (s *Service) Alias(ctx context.Context, name string) (*Alias, error) {
	record, err := s.store.Alias(ctx, name)
	if err != nil {
		return nil, err
	}
	alias, _ := showAlias(record)
	alias.History, err = s.store.AliasVersions(ctx, record, defaultLimit)
	return &alias, err
}

// Aliases lists the aliases by name.
func (s *Service) Aliases(ctx context.Context, q Query) (Page[Alias], error) {
	return list(q,
		func(cursor string, limit int) ([]store.Alias, error) { return s.store.Aliases(ctx, cursor, limit) },
		func(a *store.Alias) string { return a.Name },
		showAlias)
}

// DeleteAlias deletes an alias. Its network stays.
func (s *Service) DeleteAlias(ctx context.Context, name string) error {
	return s.store.DeleteAlias(ctx, name)
}

func showAlias(a *store.Alias) (Alias, error) {
	return Alias{Name: a.Name, Network: a.NetworkID, UpdatedAt: a.UpdatedAt.UTC()}, nil
}

// networkID resolves an id or an alias. Aliases are never cached, so a move takes effect in every process at once.
func (s *Service) networkID(ctx context.Context, ref string) (string, error) {
	if !isAlias(ref) {
		return ref, nil
	}
	alias, err := s.store.Alias(ctx, ref)
	if apperr.KindOf(err) == apperr.NotFound {
		return "", apperr.Errorf(apperr.NotFound, "there is no network or alias %.200q; GET /v1/networks and /v1/aliases list them", ref)
	}
	return orZero(alias).NetworkID, err
}

// aliasedNetwork returns the network that an alias means.
func (s *Service) aliasedNetwork(ctx context.Context, name string) (n *cachedNetwork, err error) {
	// Between the two reads, the alias may move and its old network be deleted.
	for tried := ""; ; {
		id, lookup := s.networkID(ctx, name)
		if lookup != nil {
			return nil, lookup
		}
		if id == tried {
			return nil, err
		}
		if n, err = s.network(ctx, id); apperr.KindOf(err) != apperr.NotFound {
			return n, err
		}
		tried = id
	}
}
