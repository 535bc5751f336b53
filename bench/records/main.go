// Records scores a server's TableGen records against llvm-tblgen --dump-json, and times them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
)

func main() { harness.Main(run) }

// A bench has the settings of one run.
type bench struct {
	tine  *harness.Tine
	store string
	// corpus has a directory llvm-N for each release, which the store has as a repo of that name.
	corpus, cache     string
	releases, targets []string
	// sample is how many instructions to take of each target. Seed picks them.
	sample int
	seed   string
	// table takes the results, and misses the fields that are not right.
	table, misses io.Writer
	// missed says that some target was not met.
	missed bool
}

func run(ctx context.Context) error {
	b := &bench{table: os.Stdout, misses: io.Discard}
	sections := harness.Sections{
		{Name: "latency", About: "the time for a target's first record, and for later ones", Run: b.latency},
		{Name: "values", About: "whether each field has llvm-tblgen's value", Run: b.values},
	}
	flag.StringVar(&b.store, "store", "", "the `store` to start servers on")
	flag.StringVar(&b.corpus, "corpus", "", "the `directory` that has llvm-N, the source of the repo llvm-N")
	flag.StringVar(&b.cache, "cache", "", "a `directory` that keeps what llvm-tblgen-N printed (default: none)")
	flag.IntVar(&b.sample, "sample", 200, "the instructions to take of each target, with half as many registers")
	flag.StringVar(&b.seed, "seed", "", "any `text`, to take another sample")
	binary := flag.String("tine", "", "the tine `binary` (default: build this checkout)")
	releases := flag.String("releases", "16,19", "the `releases` of LLVM, with commas between")
	targets := flag.String("targets", "X86,AArch64,AMDGPU,RISCV,ARM,Hexagon,Mips,PowerPC", "the `targets`")
	only := flag.String("sections", "", "the `sections` to run, with commas between (default: all)"+sections.Help())
	listMisses := flag.Bool("misses", false, "list each field that is not right on standard error")
	flag.Parse()
	if b.store == "" || b.corpus == "" || b.sample < 2 || flag.NArg() > 0 {
		return errors.New("usage: go run ./bench/records -store STORE -corpus DIRECTORY; -help lists the other flags")
	}
	if *listMisses {
		b.misses = os.Stderr
	}
	b.releases = strings.Split(*releases, ",")
	b.targets = strings.Split(*targets, ",")
	chosen, err := sections.Choose(*only)
	if err != nil {
		return err
	}
	if b.tine, err = harness.NewTine(ctx, *binary, ""); err != nil {
		return err
	}
	defer b.tine.Close()
	if b.cache == "" {
		b.cache = b.tine.Dir
	}
	fmt.Fprintln(b.table, "| Question | Result | Of | Target |\n| --- | --- | --- | --- |")
	for _, section := range chosen {
		if err := section.Run(ctx); err != nil {
			return fmt.Errorf("%s: %w", section.Name, err)
		}
	}
	if b.missed {
		return errors.New("a target was missed")
	}
	return nil
}

func (b *bench) printRow(question, result string, of int, target string, isMet bool) {
	if !isMet {
		b.missed = true
		target += " (missed)"
	}
	fmt.Fprintf(b.table, "| %s | %s | %d | %s |\n", question, result, of, target)
}
