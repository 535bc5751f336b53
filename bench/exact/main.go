// Exact checks that Tine finds just the lines that ripgrep finds, for seeded patterns drawn from the indexed trees,
// and that a router with three shards answers as tine serve does.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

func main() { harness.Main(run) }

func run(ctx context.Context) error {
	store := flag.String("store", "", "the `store` to check")
	corpus := flag.String("corpus", "", "the `directory` that holds each repo's tree under its name")
	count := flag.Int("patterns", 200, "how many patterns to draw")
	seed := flag.Uint64("seed", 1, "the random `seed` for the patterns")
	withCluster := flag.Bool("cluster", true, "also compare a router and three shards with tine serve")
	withChurn := flag.Bool("churn", false, "WRITE to the store meanwhile, so that compaction and gc run by themselves")
	binary := flag.String("tine", "", "the tine `binary` (default: build this checkout)")
	flag.Parse()
	if *store == "" || *corpus == "" || *count < 1 || flag.NArg() > 0 {
		return errors.New("usage: go run ./bench/exact -store STORE -corpus DIR; -help lists the other flags")
	}
	tine, err := harness.NewTine(ctx, *binary, "")
	if err != nil {
		return err
	}
	defer tine.Close()
	server, err := tine.Serve(ctx, *store, "--retain", "15s", fmt.Sprint("--maintain=", *withChurn))
	if err != nil {
		return err
	}
	defer server.Stop()
	repos, err := harness.Get[api.Repos](ctx, server.URL, "repos", nil)
	if err != nil {
		return err
	}
	o := &oracle{corpus: *corpus, scratch: tine.Dir}
	for _, repo := range repos.Repos {
		if err := o.addTree(repo.Name); err != nil {
			return err
		}
	}
	slog.Info("drawing patterns", "repos", len(repos.Repos), "distinct files", len(o.files))
	patterns, err := drawPatterns(ctx, o, rand.New(rand.NewPCG(*seed, 0)), *count)
	if err != nil {
		return err
	}
	slog.Info("scanning with ripgrep")
	if err := o.scan(ctx, patterns); err != nil {
		return err
	}
	var cluster *harness.Cluster
	if *withCluster {
		// One replica, so that losing a shard loses slices.
		if cluster, err = tine.Cluster(ctx, *store, 3, 1); err != nil {
			return err
		}
		defer cluster.Kill()
	}
	if *withChurn {
		return checkWithChurn(ctx, tine, *store, o, patterns, server, cluster)
	}
	return checkAll(ctx, o, patterns, server, cluster, func() bool { return false })
}

func checkWithChurn(
	ctx context.Context, tine *harness.Tine, store string,
	o *oracle, patterns []pattern, server *harness.Process, cluster *harness.Cluster,
) error {
	servers := []*harness.Process{server}
	if cluster != nil {
		servers = append(servers, cluster.Router)
	}
	c, err := startChurn(ctx, tine, store, servers...)
	if err != nil {
		return err
	}
	for i := range patterns {
		patterns[i].query = "-repo:" + churnRepo + " " + patterns[i].query
	}
	err = checkAll(ctx, o, patterns, server, cluster, func() bool { return c.needsTime(ctx) })
	return errors.Join(err, c.finish(ctx))
}

// checkAll checks every pattern, and then starts again for as long as more says so.
func checkAll(
	ctx context.Context, o *oracle, patterns []pattern, server *harness.Process, cluster *harness.Cluster,
	more func() bool,
) error {
	var failures []error
	lines := 0
	empty := 0
	exact := 0
	sameOnCluster := 0
	checked := 0
	for ; checked < len(patterns) || len(failures) == 0 && more(); checked++ {
		p := patterns[checked%len(patterns)]
		start := time.Now()
		want, err := o.find(ctx, p)
		if err != nil {
			return err
		}
		lines += len(want)
		if len(want) == 0 {
			empty++
		}
		got, err := allEntries(ctx, server.URL, p.query)
		if err == nil {
			err = sameLines(got, want)
		}
		if err == nil {
			exact++
		} else {
			failures = append(failures, fmt.Errorf("%s: %w", p.query, err))
		}
		if cluster != nil {
			if err := sameAnswers(ctx, server.URL, cluster.Router.URL, p.query, got); err == nil {
				sameOnCluster++
			} else {
				failures = append(failures, fmt.Errorf("%s: %w", p.query, err))
			}
		}
		slog.Info("checked", "pattern", checked+1, "query", p.query, "lines", len(want),
			"took", time.Since(start).Round(time.Millisecond), "failures", len(failures))
	}
	fmt.Printf("%d of %d patterns find exactly ripgrep's lines, which are %d in all; %d patterns have none.\n",
		exact, checked, lines, empty)
	if cluster != nil {
		fmt.Printf("%d of %d have the same entries and order, streamed and paged, from a router and three shards.\n",
			sameOnCluster, checked)
		if err := checkShardLoss(ctx, cluster, patterns[0].query); err != nil {
			failures = append(failures, err)
		} else {
			fmt.Println("With a shard killed, the answer is a 503, or on request is flagged as partial.")
		}
	}
	return errors.Join(failures...)
}
