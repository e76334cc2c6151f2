package store

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/mattn/go-sqlite3"

	"github.com/netbreed/netbreed/internal/apperr"
)

// ErrLeaseLost refuses a write from a worker that does not hold the work.
var ErrLeaseLost = errors.New("the work belongs to another worker")

var (
	errFull     = apperr.Errorf(apperr.Full, "the database's disk is full; free some space, or delete datasets or jobs")
	errReadOnly = apperr.Errorf(apperr.Busy, "the database is read-only, as during a failover; try again shortly")
)

// transient are the SQLSTATEs, or their classes, that are worth a retry: a lost
// connection, a session that timed out, a deadlock, a lack of resources, a lock
// that timed out, and a shutdown.
var transient = []string{"08", "25P03", "40", "53", "55P03", "57P"}

// userError turns the database faults that an operator can fix into an [apperr.Error].
func userError(err error) error {
	lite, _ := errors.AsType[sqlite3.Error](err)
	state := ""
	if pg, ok := errors.AsType[*pgconn.PgError](err); ok {
		state = pg.Code
	}
	const diskFull, readOnly = "53100", "25006"
	switch {
	case lite.Code == sqlite3.ErrFull, state == diskFull,
		lite.SystemErrno == syscall.ENOSPC, lite.SystemErrno == syscall.EDQUOT, lite.SystemErrno == syscall.EFBIG:
		return errFull
	case state == readOnly:
		return errReadOnly
	case disconnected(err), lite.Code == sqlite3.ErrBusy,
		slices.ContainsFunc(transient, func(class string) bool { return strings.HasPrefix(state, class) }):
		return apperr.Errorf(apperr.Busy, "the database is not answering; try again shortly")
	}
	return err
}

func disconnected(err error) bool {
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	return refused || broken || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn)
}
