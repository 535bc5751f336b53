package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"runtime"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/cluster/wire"
)

// A request is a route and its parameters.
type request struct {
	name, route string
	parameters  url.Values
}

var (
	pageOfOneFork = request{"page, one fork", "search", url.Values{"q": {"foldOperand repo:" + forkName(3)}}}

	requests = []request{
		{"page, no hit", "search", url.Values{"q": {"noSuchName"}}},
		{"page, rare name", "search", url.Values{"q": {"runPass7Step3"}}},
		{"page, common name", "search", url.Values{"q": {"foldOperand"}}},
		pageOfOneFork,
		{"count, rare name", "count", url.Values{"q": {"runPass7Step3"}}},
		{"definition", "definition", url.Values{"symbol": {"runPass7Step3"}}},
		{"file", "file", url.Values{"repo": {forkName(3)}, "path": {"lib/Group7/Pass7.cpp"}}},
	}
)

func (r request) send(ctx context.Context, c *cluster) (time.Duration, error) {
	return harness.Fetch(ctx, http.MethodGet, harness.Route(c.url, r.route, r.parameters), nil, io.Discard)
}

// digest hashes an answer without its counters.
func (r request) digest(ctx context.Context, c *cluster) (digest [sha256.Size]byte, err error) {
	if r.route == "file" {
		hash := sha256.New()
		_, err := harness.Fetch(ctx, http.MethodGet, harness.Route(c.url, r.route, r.parameters), nil, hash)
		return [sha256.Size]byte(hash.Sum(nil)), err
	}
	answer, err := harness.Get[map[string]json.RawMessage](ctx, c.url, r.route, r.parameters)
	if err != nil {
		return digest, err
	}
	delete(*answer, "stats")
	encoded, err := json.Marshal(answer)
	return sha256.Sum256(encoded), err
}

// compareCosts prints what each request costs at four sizes, and checks that the shards do not change its answer.
func (s *simulation) compareCosts(ctx context.Context) error {
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FORKS\tSHARDS\tREQUEST\tCALLS\tON THE WIRE\tCPU OF SEARCHING\tCPU OF THE REST")
	for _, forks := range []int{fewForks, s.forks} {
		digests := map[string][sha256.Size]byte{}
		for _, shards := range []int{fewShards, s.shards} {
			err := s.withCluster(ctx, shards, forks, func(c *cluster) error {
				idle := s.idleLoad()
				fmt.Fprintf(s.out, "%d forks on %d shards, idle: %.1f%% of a core, %s of heap\n",
					forks, shards, 100*idle, liveHeap())
				for _, r := range requests {
					digest, err := r.digest(ctx, c)
					if err != nil {
						return err
					}
					if earlier, known := digests[r.name]; known && earlier != digest {
						return fmt.Errorf("%s: %d shards give another answer than %d", r.name, shards, fewShards)
					}
					digests[r.name] = digest
					row, err := s.measure(ctx, c, r, idle)
					if err != nil {
						return err
					}
					fmt.Fprintf(table, "%d\t%d\t%s\t%s\n", forks, shards, r.name, row)
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	return table.Flush()
}

// measure returns the cells of one request. All nodes share a process, so it tells the shards' part of the CPU
// by making their calls again without the router and the transport.
func (s *simulation) measure(ctx context.Context, c *cluster, r request, idle float64) (string, error) {
	for _, shard := range c.shards {
		shard.record(true)
	}
	wireBefore := c.wireBytes.Load()
	total, err := cpuOf(idle, func() (err error) {
		for round := 0; round < s.rounds && err == nil; round++ {
			_, err = r.send(ctx, c)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	wireBytes := c.wireBytes.Load() - wireBefore
	calls := 0
	searching, err := cpuOf(idle, func() error {
		for _, shard := range c.shards {
			for _, call := range shard.record(false) {
				calls++
				if _, err := shard.Node.Ask(ctx, call); err != nil {
					return err
				}
			}
		}
		return nil
	})
	each := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(s.rounds) }
	return fmt.Sprintf("%d\t%s\t%.1f ms\t%.1f ms", calls/s.rounds, humanize.Bytes(uint64(wireBytes)/uint64(s.rounds)),
		each(searching), each(max(total-searching, 0))), err
}

func processTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// cpuOf returns the processor time of some work, less the share of a core that the cluster takes when idle.
func cpuOf(idle float64, work func() error) (time.Duration, error) {
	started := time.Now()
	before := processTime()
	err := work()
	return max(processTime()-before-time.Duration(idle*float64(time.Since(started))), 0), err
}

// idleLoad returns the share of a core that heartbeats and polls of the catalog take.
func (s *simulation) idleLoad() float64 {
	period := time.Duration(s.rounds) * wire.Heartbeat / 2
	runtime.GC()
	before := processTime()
	time.Sleep(period)
	return float64(processTime()-before) / float64(period)
}

func liveHeap() string {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return humanize.Bytes(stats.HeapAlloc)
}
