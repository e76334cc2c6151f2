package service

import (
	"cmp"
	"strconv"

	"github.com/netbreed/netbreed/internal/apperr"
)

// The sizes of a page.
const (
	defaultLimit = 100
	MaxLimit     = 1000
)

// A Page is part of a list.
type Page[T any] struct {
	Items []T `json:"items"`
	// The cursor of the next page; null on the last.
	Next *string `json:"next" extensions:"x-nullable"`
}

// A Query asks for one page of a list. The zero value asks for the first.
type Query struct {
	Cursor string // the Next of the page before
	Limit  int    // 0 leaves it to the list
}

// list returns a page of what fetch finds past the cursor. show turns a record
// into an item, and key gives the cursor that follows a record.
func list[R, T any](q Query, fetch func(cursor string, limit int) ([]R, error), key func(*R) string, show func(*R) (T, error)) (Page[T], error) {
	if q.Limit < 0 || q.Limit > MaxLimit {
		return Page[T]{}, apperr.Errorf(apperr.Invalid, "limit must be from 1 to %d; got %d", MaxLimit, q.Limit)
	}
	limit := cmp.Or(q.Limit, defaultLimit)
	records, err := fetch(q.Cursor, limit+1)
	if err != nil {
		return Page[T]{}, err
	}
	page := Page[T]{Items: make([]T, min(len(records), limit))}
	if len(records) > limit {
		page.Next = new(key(&records[limit-1]))
	}
	for i := range page.Items {
		if page.Items[i], err = show(&records[i]); err != nil {
			return Page[T]{}, err
		}
	}
	return page, nil
}

// numbered returns a page of items that are known by rising numbers from 0.
// Such items are small, so a page holds as many as it may unless the query says otherwise.
func numbered[T any](q Query, fetch func(after, limit int) ([]T, error), number func(*T) int) (Page[T], error) {
	after, err := strconv.Atoi(cmp.Or(q.Cursor, "-1"))
	if err != nil || after < -1 {
		return Page[T]{}, apperr.Errorf(apperr.Invalid, "cursor must be the \"next\" of an earlier page; got %q", q.Cursor)
	}
	q.Limit = cmp.Or(q.Limit, MaxLimit)
	return list(q,
		func(_ string, limit int) ([]T, error) { return fetch(after, limit) },
		func(item *T) string { return strconv.Itoa(number(item)) },
		func(item *T) (T, error) { return *item, nil })
}

// following returns up to limit of the items after the given index.
func following[T any](items []T, after, limit int) []T {
	items = items[min(after, len(items)-1)+1:]
	return items[:min(limit, len(items))]
}
