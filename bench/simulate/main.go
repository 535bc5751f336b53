// Command simulate runs a large cluster in one process: a router and real shards, which it calls over loopback, on a
// store of generated forks. The files are tiny, so what it measures is the cost of having many shards and many forks.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"

	"github.com/tine-search/tine/bench/internal/harness"
)

// The small sizes that the large ones are compared with.
const (
	fewShards = 4
	fewForks  = 10
)

type simulation struct {
	out io.Writer
	// dir keeps the stores.
	dir                          string
	shards, forks, files, slices int
	rounds                       int
}

func main() {
	s := &simulation{out: os.Stdout}
	flag.StringVar(&s.dir, "work", filepath.Join(os.TempDir(), "tine-simulate"), "the `directory` that keeps the stores")
	flag.IntVar(&s.shards, "shards", 100, "the `number` of shards")
	flag.IntVar(&s.forks, "forks", 10_000, "the `number` of forks")
	flag.IntVar(&s.files, "files", 1024, "the `number` of files in a fork")
	flag.IntVar(&s.slices, "slices", 1024, "the `number` of slices")
	flag.IntVar(&s.rounds, "rounds", 20, "how many `times` each request is made")
	sections := harness.Sections{
		{Name: "costs", About: "what requests cost with few and many shards and forks", Run: s.compareCosts},
		{Name: "load", About: "the large cluster beside streams, with slow shards, and after a commit", Run: s.load},
	}
	only := flag.String("only", "", "comma-separated `sections` to run (default: all)"+sections.Help())
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	flag.Parse()
	harness.Main(func(ctx context.Context) error {
		chosen, err := sections.Choose(*only)
		if err != nil {
			return err
		}
		if *profile != "" {
			file, err := os.Create(*profile)
			if err != nil {
				return err
			}
			defer file.Close()
			if err := pprof.StartCPUProfile(file); err != nil {
				return err
			}
			defer pprof.StopCPUProfile()
		}
		for _, section := range chosen {
			if err := section.Run(ctx); err != nil {
				return fmt.Errorf("%s: %w", section.Name, err)
			}
		}
		return nil
	})
}
