package store

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/netbreed/netbreed/internal/apperr"
)

var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// NewID returns a unique id. Ids with one prefix sort by time of creation.
func NewID(prefix string) string {
	var id [12]byte
	binary.BigEndian.PutUint64(id[:], uint64(time.Now().UnixMicro())<<8)
	rand.Read(id[7:])
	return prefix + "_" + idEncoding.EncodeToString(id[:])
}

// Row locks. SQLite has one writer at a time and ignores them.
var (
	forUpdate = clause.Locking{Strength: clause.LockingStrengthUpdate}
	forShare  = clause.Locking{Strength: clause.LockingStrengthShare}
)

// isText reports whether PostgreSQL would take s as text.
func isText(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

func notFound(noun, id string) error {
	return apperr.Errorf(apperr.NotFound, "there is no %s %q; GET /v1/%ss lists them", noun, id, noun)
}

// take returns the record with the given id. noun is what a user calls it.
func take[T any](db *gorm.DB, noun, id string) (*T, error) {
	if !isText(id) {
		return nil, notFound(noun, id)
	}
	record := new(T)
	switch err := db.Take(record, "id = ?", id).Error; {
	case errors.Is(err, gorm.ErrRecordNotFound):
		return nil, notFound(noun, id)
	case err != nil:
		return nil, userError(err)
	}
	return record, nil
}

var errCursor = apperr.Errorf(apperr.Invalid, `cursor must be the "next" of an earlier page`)

// newest returns up to limit records older than the id before, newest first.
// An empty before starts at the newest of all.
func newest[T any](db *gorm.DB, before string, limit int) ([]T, error) {
	if !isText(before) {
		return nil, errCursor
	}
	if before != "" {
		db = db.Where("id < ?", before)
	}
	var records []T
	err := db.Order("id DESC").Limit(limit).Find(&records).Error
	return records, userError(err)
}

// execAll runs statements that each take the one id.
func execAll(tx *gorm.DB, id string, statements ...string) error {
	for _, statement := range statements {
		if err := tx.Exec(statement, id).Error; err != nil {
			return err
		}
	}
	return nil
}

// refuseIfNeeded returns a conflict that names the jobs, if the query finds any.
func refuseIfNeeded(jobs *gorm.DB, noun, id string) error {
	const named = 5
	var ids []string
	if err := jobs.Model(&Job{}).Order("id").Limit(named+1).Pluck("id", &ids).Error; err != nil || len(ids) == 0 {
		return err
	}
	if len(ids) == 1 {
		return apperr.Errorf(apperr.Conflict, "%s %s is needed by job %s; delete that job first", noun, id, ids[0])
	}
	if len(ids) > named {
		ids[named] = "and more"
	}
	return apperr.Errorf(apperr.Conflict, "%s %s is needed by jobs %s; delete those jobs first", noun, id, strings.Join(ids, ", "))
}
