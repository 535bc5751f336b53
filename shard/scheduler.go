package shard

import (
	"context"
	"hash/maphash"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
)

// A request counts as cheap until it has read its budget of text. The budget shrinks as more requests of its kind are
// preempted, which bounds the work wasted on rejecting a flood of expensive requests.
const (
	maxQuickBytes = 8 << 20
	minQuickBytes = 128 << 10
	// wastedBytesPerCore is how much the preempted requests of one kind may read in a second.
	// It is about a twentieth of what a core can read.
	wastedBytesPerCore = 12 << 20
	// quickTimeSlice catches expensive work other than reading. It is generous, because on an overloaded machine
	// even cheap requests are slow.
	quickTimeSlice = 250 * time.Millisecond
	// penaltyTTL is the longest that a request which used up its time slice is remembered as expensive.
	penaltyTTL = 5 * time.Second
)

// A scheduler keeps cheap requests fast next to expensive ones, without knowing in advance which is which.
//
// It is a two-level feedback queue, whose levels are the "quick" and "slow" lanes of the metrics. Every request starts
// in the quick lane. One that proves expensive is demoted to the slow lane if that has room. If not, it is preempted:
// it is cancelled, queues for the slow lane and restarts there.
type scheduler struct {
	quick, slow *admit.Limiter
	// memory bounds what the requests in both lanes take for large files.
	memory *admit.Limiter
	cores  int
	// Preemptions are counted by kind of request, so that a flood of counts does not shrink the budget of pages.
	pagePreemptions, streamPreemptions, otherPreemptions ewmaRate

	// penalized holds the fingerprints of requests that used up quickTimeSlice. While the slow lane is full they skip
	// the quick lane, so that a client that repeats one cannot fill it.
	penalized [1024]atomic.Uint64
	seed      maphash.Seed
}

func newScheduler(cores int) *scheduler {
	// One request can use every core, so more slow ones at once would only keep the quick ones waiting for a core.
	slowRunning := min(max(2, cores/2), 16)
	slowQueue := min(max(16, 2*cores), 32)
	return &scheduler{
		cores:  cores,
		quick:  admit.NewLimiter("queries", 2*cores, max(128, 16*cores), 2*time.Second),
		slow:   admit.NewLimiter("expensive queries", slowRunning, slowQueue, 5*time.Second),
		memory: admit.NewMemory(),
		seed:   maphash.MakeSeed(),
	}
}

// A handler answers one request. It runs a second time if the first run is preempted.
type handler func(context.Context) (*wire.Reply, error)

func (s *scheduler) run(ctx context.Context, request *wire.Request, handle handler) (*wire.Reply, error) {
	ctx = admit.WithMemory(ctx, s.memory)
	if !s.slow.Full() || !s.isPenalized(request) {
		if reply, finished, err := s.runQuick(ctx, request, handle); finished {
			return reply, err
		}
	}
	if err := s.slow.Acquire(ctx); err != nil {
		return nil, err
	}
	defer s.slow.Release()
	// With no budget, the request yields the processor regularly from its first read.
	return handle(admit.WithBudget(ctx, 0, func() {}))
}

// runQuick starts a request in the quick lane. finished is false if the request was preempted.
func (s *scheduler) runQuick(
	ctx context.Context, request *wire.Request, handle handler,
) (reply *wire.Reply, finished bool, err error) {
	if err := s.quick.Acquire(ctx); err != nil {
		return nil, true, err
	}
	ctx, preempt := context.WithCancel(ctx)
	defer preempt()
	demoted := make(chan bool, 1)
	// The timer, the budget and the end of the request race. The first to set decided wins.
	var decided atomic.Bool
	demote := func() {
		if decided.Swap(true) {
			return
		}
		ok := s.slow.TryAcquire()
		if ok {
			s.quick.Release()
		} else {
			preempt()
		}
		demoted <- ok
	}
	timer := time.AfterFunc(quickTimeSlice, demote)
	defer timer.Stop()
	reply, err = handle(admit.WithBudget(ctx, s.byteBudget(request), demote))
	switch {
	case !decided.Swap(true):
		s.quick.Release()
	case <-demoted:
		s.slow.Release()
	default:
		s.quick.Release()
		s.preemptions(request).add(1)
		if !timer.Stop() {
			slot, mark := s.penaltySlot(request)
			slot.Store(mark)
		}
		return reply, err == nil, err
	}
	return reply, true, err
}

// byteBudget is how much text a request may read in the quick lane.
func (s *scheduler) byteBudget(request *wire.Request) int64 {
	if !s.slow.Full() {
		return maxQuickBytes
	}
	perSecond := s.preemptions(request).add(0)
	share := float64(wastedBytesPerCore*s.cores) / (1 + perSecond)
	return int64(max(minQuickBytes, min(maxQuickBytes, share)))
}

func (s *scheduler) preemptions(request *wire.Request) *ewmaRate {
	switch search := request.AsSearch(); {
	case search == nil:
		return &s.otherPreemptions
	case search.Lines == 0:
		return &s.streamPreemptions
	}
	return &s.pagePreemptions
}

func (s *scheduler) isPenalized(request *wire.Request) bool {
	slot, mark := s.penaltySlot(request)
	return slot.Load() == mark
}

// penaltySlot returns a request's entry in penalized, and the value that marks it there.
// The mark changes every penaltyTTL, which is how a penalty expires.
func (s *scheduler) penaltySlot(request *wire.Request) (slot *atomic.Uint64, mark uint64) {
	fingerprint := request.Fingerprint(s.seed)
	period := uint64(time.Now().UnixNano() / int64(penaltyTTL))
	return &s.penalized[fingerprint%uint64(len(s.penalized))], fingerprint + period
}

// An ewmaRate is events per second, as an exponentially weighted moving average.
type ewmaRate struct {
	mu        sync.Mutex
	value     float64
	updatedAt time.Time
}

// add counts more events, and returns the rate.
func (r *ewmaRate) add(more float64) float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	r.value = r.value*math.Exp(-now.Sub(r.updatedAt).Seconds()) + more
	r.updatedAt = now
	return r.value
}
