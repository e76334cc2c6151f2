package store

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/mattn/go-sqlite3"
)

// An Error is a failure that a user can understand and act on. Its message is
// safe to show; that of any other error is not.
type Error struct {
	Kind    Kind
	Message string
}

func (e *Error) Error() string { return e.Message }

// A Kind is a class of [Error].
type Kind int

// The kinds of error.
const (
	Invalid  Kind = iota + 1 // the request is wrong in itself
	NotFound                 // it names something that does not exist
	Conflict                 // it does not suit the present state of things
	TooLarge                 // it passes a limit
	Busy                     // it may work later
	Full                     // the disk has no room
	Damaged                  // what was stored has changed since
)

// Errorf returns an [Error] of the given kind.
func Errorf(kind Kind, format string, args ...any) error {
	return &Error{kind, fmt.Sprintf(format, args...)}
}

// KindOf returns the kind of the [Error] in err's chain, or 0 if there is none.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return 0
}

// ErrLeaseLost refuses a write from a worker that does not hold the work.
var ErrLeaseLost = errors.New("the work belongs to another worker")

var (
	errFull     = Errorf(Full, "the database's disk is full; free some space, or delete datasets or jobs")
	errReadOnly = Errorf(Busy, "the database is read-only, as during a failover; try again shortly")
)

// transient are the SQLSTATEs, or their classes, that pass by themselves: a lost
// connection, a session that timed out, a deadlock, a lack of resources, a lock
// that timed out, and a shutdown.
var transient = []string{"08", "25P03", "40", "53", "55P03", "57P"}

// explain turns the database faults that an operator can mend into an [Error].
func explain(err error) error {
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
		return Errorf(Busy, "the database is not answering; try again shortly")
	}
	return err
}

func disconnected(err error) bool {
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	return refused || broken || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn)
}
