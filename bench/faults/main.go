// Faults runs a cluster of real processes under steady queries, breaks it in one way after another, and compares
// every answer with that of a single process at the same generation.
//
//	go run ./bench/faults                  # a short run on generated trees
//	go run ./bench/faults -long FORK...    # as root, on Linux: real trees, a partition and a full disk too
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// settings are the flags.
type settings struct {
	tine, temp string
	seed       uint64
	forks      []string
	subtrees   string
	only       string
	s3         bool
	// long adds the faults that need root, and checks time limits, which a busy machine would miss.
	long    bool
	queries int
	// far is the network namespace on the other side of the partition. It is set when the program re-executes itself.
	far string
}

func main() {
	var s settings
	flag.StringVar(&s.tine, "tine", "", "the tine `binary` (default: build it)")
	flag.StringVar(&s.temp, "temp", "", "the `directory` to work in")
	flag.Uint64Var(&s.seed, "seed", 1, "the seed of the trees, the queries and the choice of victims")
	flag.StringVar(&s.subtrees, "subtrees",
		"llvm/include,llvm/lib/CodeGen,llvm/lib/Target/X86,gen/lib/Target/X86,clang/lib/Sema",
		"the `directories` of each FORK to index")
	flag.StringVar(&s.only, "only", "", "run only the faults whose names match this `expression`")
	flag.BoolVar(&s.s3, "s3", false, "keep the store in SeaweedFS (weed must be on PATH); not with -long")
	flag.BoolVar(&s.long, "long", false, "add the faults that need root, and check time limits")
	flag.IntVar(&s.queries, "queries", 100_000, "with -long, go on until this `number` of answers has been compared")
	flag.StringVar(&s.far, "far", "", "(set by the program when it enters its network namespace)")
	flag.Parse()
	s.forks = flag.Args()
	harness.Main(func(ctx context.Context) error { return run(ctx, s, os.Stdout) })
}

func run(ctx context.Context, s settings, out io.Writer) (err error) {
	chosen, err := chooseFaults(s)
	if err != nil {
		return err
	}
	if s.long && s.s3 {
		return errors.New("-s3 does not go with -long, whose second namespace could not reach a server on loopback")
	}
	tine, err := harness.NewTine(ctx, s.tine, s.temp)
	if err != nil {
		return err
	}
	if s.long && s.far == "" {
		defer tine.Close()
		return runInNamespaces(ctx, tine.Path, out)
	}
	tb := &testbed{settings: s, tine: tine, random: rand.New(rand.NewPCG(s.seed, 0))}
	defer func() {
		tb.close()
		if err == nil {
			tine.Close()
		} else {
			err = fmt.Errorf("%w\nthe nodes' logs are in %s", err, tine.Dir)
		}
	}()
	if err := tb.start(ctx); err != nil {
		return err
	}

	fmt.Fprintln(out, "| Fault | Seconds | Queries | Failed | Wrong | Worst latency | Notes |")
	fmt.Fprintln(out, "| --- | ---: | ---: | ---: | ---: | ---: | --- |")
	var total counters
	var failures []error
	began := time.Now()
	for _, f := range chosen {
		start := time.Now()
		counted, err := tb.runFault(ctx, f, &total)
		counted.print(out, f.name, time.Since(start), strings.Join(tb.notes, "; "))
		total.add(counted)
		if failure := errors.Join(err, f.check(counted, s.long)); failure != nil {
			failures = append(failures, fmt.Errorf("%s: %w", f.name, failure))
		}
		if err != nil {
			break // The cluster may be broken, so the other faults cannot run.
		}
	}
	total.print(out, "All", time.Since(began), fmt.Sprintf("seed %d, %d different queries", s.seed, len(tb.targets)))
	return errors.Join(failures...)
}
