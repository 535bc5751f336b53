package history

import (
	"context"
	"sync"
)

// keyedLocks let one caller do a piece of work while the others wait for its cached result.
// If that caller goes away, its work stops and the next one takes over.
type keyedLocks struct{ held sync.Map }

func (l *keyedLocks) lock(ctx context.Context, key string) (unlock func(), err error) {
	released := make(chan struct{})
	for {
		other, isHeld := l.held.LoadOrStore(key, released)
		if !isHeld {
			return func() {
				l.held.Delete(key)
				close(released)
			}, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
