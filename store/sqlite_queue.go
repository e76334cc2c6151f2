package store

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river/riverdriver"
)

// A wakingDriver is River's driver for SQLite, whose listener polls every 50 ms.
// That is longer than a small job takes, so this one also polls when told to.
type wakingDriver struct {
	riverdriver.Driver[*sql.Tx]
	poll signal
}

func (d wakingDriver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return wakingListener{d.Driver.GetListener(params), d.poll}
}

type wakingListener struct {
	riverdriver.Listener
	poll signal
}

// WaitForNotification starts its wait afresh at each signal, as a wait begins with a poll.
func (l wakingListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	for {
		wait, interrupt := context.WithCancel(ctx)
		interrupted := make(chan struct{})
		go func() {
			defer close(interrupted)
			select {
			case <-l.poll:
				interrupt()
			case <-wait.Done():
			}
		}()
		notification, err := l.Listener.WaitForNotification(wait)
		again := err != nil && wait.Err() != nil && ctx.Err() == nil
		interrupt()
		if <-interrupted; !again {
			return notification, err
		}
	}
}
