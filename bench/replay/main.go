// Replay checks that two tine binaries give the same answers at the same speed, for example before and after a
// refactoring. It serves one store with both, draws requests from that store, and sends each request to both.
// It prints every difference and a table of times, and exits with 1 if any answer differs.
//
//	go run ./bench/replay -store STORE -old PATH/TO/RELEASED/tine
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"os"

	"github.com/tine-search/tine/bench/internal/harness"
)

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	r := &replayer{out: os.Stdout}
	store := flag.String("store", "", "the `store` to serve; it is only read")
	upgraded := flag.String("upgraded", "", "an upgraded copy of the `store`, for the binary that is checked")
	oldBinary := flag.String("old", "", "the `binary` whose answers are expected")
	newBinary := flag.String("new", "", "the `binary` to check (default: build this checkout)")
	perKind := flag.Int("requests", 25, "the `number` of requests of each kind")
	seed := flag.Uint64("seed", 1, "the random `seed` for the requests")
	files := flag.String("files", defaultFiles, "draw the requests from the files that this `query` lists")
	flag.IntVar(&r.rounds, "rounds", 5, "how many `times` each request is repeated for the warm timing")
	flag.BoolVar(&r.ignoreNewFields, "ignore-new-fields", false, "ignore JSON fields that only the new binary sends")
	flag.Parse()
	if *store == "" || *oldBinary == "" || min(*perKind, r.rounds) < 1 || flag.NArg() > 0 {
		return errors.New("usage: go run ./bench/replay -store STORE -old BINARY; -help lists the other flags")
	}

	stores := [2]string{oldSide: *store, newSide: cmp.Or(*upgraded, *store)}
	for side, binary := range [2]string{oldSide: *oldBinary, newSide: *newBinary} {
		tine, err := harness.NewTine(ctx, binary, "")
		if err != nil {
			return err
		}
		defer tine.Close()
		// On a busy machine the default timeout would turn a slow answer into a different one.
		server, err := tine.Serve(ctx, stores[side], "--page-timeout", "5m")
		if err != nil {
			return err
		}
		defer server.Stop()
		r.servers[side] = server.URL
	}
	requests, err := drawRequests(ctx, r.servers[oldSide], rand.New(rand.NewPCG(*seed, 0)), *files, *perKind)
	if err != nil {
		return err
	}
	return r.run(ctx, requests)
}
