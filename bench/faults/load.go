package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A counters counts answers. An answer is rejected if it reports a failure or is flagged as partial. It is errored if
// the response is malformed or missing, or if there is no expected answer to compare it with.
type counters struct {
	queries, rejected, errored, wrong     int
	firstRejected, firstError, firstWrong error
	worst                                 time.Duration
}

func (t *counters) compared() int { return t.queries - t.rejected - t.errored }

func (t *counters) add(more counters) {
	t.queries += more.queries
	t.rejected += more.rejected
	t.errored += more.errored
	t.wrong += more.wrong
	t.firstRejected = cmp.Or(t.firstRejected, more.firstRejected)
	t.firstError = cmp.Or(t.firstError, more.firstError)
	t.firstWrong = cmp.Or(t.firstWrong, more.firstWrong)
	t.worst = max(t.worst, more.worst)
}

func (t *counters) print(out io.Writer, name string, took time.Duration, notes string) {
	fmt.Fprintf(out, "| %s | %.0f | %d | %d | %d | %d ms | %s |\n",
		name, took.Seconds(), t.queries, t.rejected+t.errored, t.wrong, t.worst.Milliseconds(), notes)
}

// checkRequest sends a router one request and classifies the answer.
func (tb *testbed) checkRequest(ctx context.Context, router *node, target string) (*answer, counters) {
	t := counters{queries: 1}
	got, err := get(ctx, "http://"+router.listen+target)
	if err != nil {
		t.errored = 1
		t.firstError = err
		return nil, t
	}
	t.worst = got.took
	busy := got.status == http.StatusServiceUnavailable || got.status == http.StatusTooManyRequests
	mayBePartial := strings.Contains(target, "partial=true") || strings.Contains(target, "stream=true")
	switch {
	case got.status == http.StatusOK && field[bool](got, "complete"):
		if noExpected, err := tb.oracle.check(ctx, target, got); noExpected {
			t.errored = 1
			t.firstError = err
		} else if err != nil {
			t.wrong = 1
			t.firstWrong = err
		}
	case got.status == http.StatusOK && !mayBePartial:
		t.wrong = 1
		t.firstWrong = fmt.Errorf("%s is incomplete without partial=true: %w", target, got)
	case got.status == http.StatusOK, got.status == http.StatusGatewayTimeout, busy && got.retryAfter:
		t.rejected = 1
		t.firstRejected = fmt.Errorf("%s: %w", target, got)
	default:
		t.errored = 1
		t.firstError = fmt.Errorf("%s: %w", target, got)
	}
	return got, t
}

// checkAll sends every request to the routers in turn, and fails unless all answers are correct.
func (tb *testbed) checkAll(ctx context.Context) error {
	var all counters
	for i, target := range tb.targets {
		_, t := tb.checkRequest(ctx, tb.routers[i%len(tb.routers)], target)
		all.add(t)
	}
	if err := errors.Join(all.firstWrong, all.firstError, all.firstRejected); err != nil {
		return fmt.Errorf("afterwards: %w", err)
	}
	return nil
}

// A load runs a client for each router, which sends one request after another and sometimes follows a cursor.
type load struct {
	clients  sync.WaitGroup
	stopping atomic.Bool
	// pause has a lock for each client, held during a request. Taking it pauses that client.
	pause []sync.Mutex

	mu       sync.Mutex
	counters counters
}

func (tb *testbed) startLoad(ctx context.Context) *load {
	l := &load{pause: make([]sync.Mutex, len(tb.routers))}
	for i, router := range tb.routers {
		random := rand.New(rand.NewPCG(tb.random.Uint64(), 0))
		l.clients.Go(func() {
			for !l.stopping.Load() && ctx.Err() == nil {
				target := tb.targets[random.IntN(len(tb.targets))]
				l.pause[i].Lock()
				got, t := tb.checkRequest(ctx, router, target)
				if t.compared() == 1 && field[string](got, "next") != "" && random.IntN(4) == 0 {
					_, next := tb.checkRequest(ctx, router, target+"&cursor="+url.QueryEscape(field[string](got, "next")))
					t.add(next)
				}
				l.pause[i].Unlock()
				l.count(t)
				// Rejections are so fast that they would otherwise dominate the counts.
				if t.compared() == 0 {
					sleep(ctx, 20*time.Millisecond)
				} else if !tb.long {
					sleep(ctx, 5*time.Millisecond)
				}
			}
		})
	}
	return l
}

func (l *load) count(t counters) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.counters.add(t)
}

func (l *load) snapshot() counters {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.counters
}

func (l *load) stop() counters {
	l.stopping.Store(true)
	l.clients.Wait()
	return l.snapshot()
}
