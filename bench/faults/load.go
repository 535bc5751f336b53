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

// A tally counts answers. One is refused if it says that it failed or is partial, and broken if there was no
// proper answer or none to compare it with.
type tally struct {
	queries, refused, broken, wrong       int
	firstRefused, firstBroken, firstWrong error
	worst                                 time.Duration
}

func (t *tally) compared() int { return t.queries - t.refused - t.broken }

func (t *tally) add(more tally) {
	*t = tally{
		t.queries + more.queries, t.refused + more.refused, t.broken + more.broken, t.wrong + more.wrong,
		cmp.Or(t.firstRefused, more.firstRefused), cmp.Or(t.firstBroken, more.firstBroken), cmp.Or(t.firstWrong, more.firstWrong),
		max(t.worst, more.worst),
	}
}

func (t *tally) print(out io.Writer, name string, took time.Duration, notes string) {
	fmt.Fprintf(out, "| %s | %.0f | %d | %d | %d | %d ms | %s |\n",
		name, took.Seconds(), t.queries, t.refused+t.broken, t.wrong, t.worst.Milliseconds(), notes)
}

// try asks a router one question and judges the answer.
func (w *world) try(ctx context.Context, router *node, question string) (*answer, tally) {
	t := tally{queries: 1}
	got, err := ask(ctx, "http://"+router.listen+question)
	if err != nil {
		t.broken = 1
		t.firstBroken = err
		return nil, t
	}
	t.worst = got.took
	busy := got.status == http.StatusServiceUnavailable || got.status == http.StatusTooManyRequests
	switch {
	case got.status == http.StatusOK && field[bool](got, "complete"):
		if unsure, err := w.oracle.check(ctx, question, got); unsure {
			t.broken = 1
			t.firstBroken = err
		} else if err != nil {
			t.wrong = 1
			t.firstWrong = err
		}
	case got.status == http.StatusOK && !strings.Contains(question, "partial=true") && !strings.Contains(question, "stream=true"):
		t.wrong, t.firstWrong = 1, fmt.Errorf("%s is incomplete unasked: %w", question, got)
	case got.status == http.StatusOK, got.status == http.StatusGatewayTimeout, busy && got.retryAfter:
		t.refused, t.firstRefused = 1, fmt.Errorf("%s: %w", question, got)
	default:
		t.broken, t.firstBroken = 1, fmt.Errorf("%s: %w", question, got)
	}
	return got, t
}

// askAll puts every question to the routers in turn, and fails unless all are answered rightly.
func (w *world) askAll(ctx context.Context) error {
	var all tally
	for i, question := range w.questions {
		_, t := w.try(ctx, w.routers[i%len(w.routers)], question)
		all.add(t)
	}
	if err := errors.Join(all.firstWrong, all.firstBroken, all.firstRefused); err != nil {
		return fmt.Errorf("afterwards: %w", err)
	}
	return nil
}

// A load is a client for each router, which asks one question after another and sometimes turns a page.
type load struct {
	clients  sync.WaitGroup
	stopping atomic.Bool
	// seats are held by the clients while they ask, so that taking one rests that router.
	seats []sync.Mutex

	mu    sync.Mutex
	tally tally
}

func (w *world) startLoad(ctx context.Context) *load {
	l := &load{seats: make([]sync.Mutex, len(w.routers))}
	for i, router := range w.routers {
		random := rand.New(rand.NewPCG(w.random.Uint64(), 0))
		l.clients.Go(func() {
			for !l.stopping.Load() && ctx.Err() == nil {
				question := w.questions[random.IntN(len(w.questions))]
				l.seats[i].Lock()
				got, t := w.try(ctx, router, question)
				if t.compared() == 1 && field[string](got, "next") != "" && random.IntN(4) == 0 {
					_, next := w.try(ctx, router, question+"&cursor="+url.QueryEscape(field[string](got, "next")))
					t.add(next)
				}
				l.seats[i].Unlock()
				l.count(t)
				// Refusals come so fast that they would otherwise swamp the counts.
				if t.compared() == 0 {
					sleep(ctx, 20*time.Millisecond)
				} else if !w.long {
					sleep(ctx, 5*time.Millisecond)
				}
			}
		})
	}
	return l
}

func (l *load) count(t tally) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tally.add(t)
}

func (l *load) snapshot() tally {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tally
}

func (l *load) stop() tally {
	l.stopping.Store(true)
	l.clients.Wait()
	return l.snapshot()
}
