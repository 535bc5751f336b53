package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// maxBranches is how many branches a history may have at once.
const maxBranches = 8

// updateKinds are drawn uniformly, so a kind that is repeated is more likely.
var updateKinds = []string{
	"edit", "edit", "edit", "edit", "rename", "deletion", "force-push", "new branch", "new branch", "removed branch",
}

// A history is a repository that is updated at random. Its main branch is never removed.
type history struct {
	repository
	random     *rand.Rand
	branches   []string
	kindCounts map[string]int
}

// update makes one change of any kind to the history.
func (b *bench) update(ctx context.Context, h *history, step int) error {
	pick := h.random.IntN(len(h.branches))
	branch := h.branches[pick]
	parent := h.branches[pick]
	kind := updateKinds[h.random.IntN(len(updateKinds))]
	if kind == "removed branch" && branch == "main" || kind == "new branch" && len(h.branches) == maxBranches {
		kind = "edit"
	}
	h.kindCounts[kind]++
	switch kind {
	case "removed branch":
		h.branches = slices.Delete(h.branches, pick, pick+1)
		return h.git(ctx, nil, "update-ref", "-d", "refs/heads/"+branch)
	case "new branch":
		branch = fmt.Sprintf("b%d", step)
		h.branches = append(h.branches, branch)
	case "force-push":
		parent = "root"
	}
	return b.commit(ctx, h.repository, branch, parent, h.random, func(e *editor, s *importStream) error {
		if kind != "rename" && kind != "deletion" {
			return e.edit(s, 1+h.random.IntN(10), fmt.Sprintf("inUpdate%d", step))
		}
		for i, file := range e.pick(2) {
			// One file keeps its base name, and so its slice, and the other does not.
			moved := fmt.Sprintf("moved%d/%s%s", step, []string{"", "Renamed"}[i], path.Base(file.Path))
			if kind == "rename" {
				fmt.Fprintf(s, "R %s %s\n", quoted(file.Path), quoted(moved))
			} else {
				fmt.Fprintf(s, "D %s\n", quoted(file.Path))
			}
		}
		return nil
	})
}

// churn syncs after each of many updates, and compares the store with a fresh one: as the syncs leave it, with all the
// generations that they retain, and after a compaction by hand.
func (b *bench) churn(ctx context.Context) error {
	tree := filepath.Join(b.upstream, b.churnFolder)
	r, err := cachedRepository(ctx, b.tine.Dir+"/history.git", "", importDirectory(tree))
	if err == nil {
		err = r.git(ctx, nil, "tag", "root", "main")
	}
	if err != nil {
		return err
	}
	h := &history{repository: r, random: b.random(), branches: []string{"main"}, kindCounts: map[string]int{}}
	config := entry("r", r, "*")
	churned, err := b.sync(ctx, "churned", config)
	var (
		took    []time.Duration
		largest int64
	)
	for step := 0; step < b.updates && err == nil; step++ {
		if err = b.update(ctx, h, step); err == nil {
			churned, err = b.sync(ctx, "churned", config)
		}
		if err == nil {
			took = append(took, churned.Wall)
			largest = max(largest, churned.size)
		}
	}
	if err != nil {
		return err
	}
	for _, kind := range slices.Sorted(maps.Keys(h.kindCounts)) {
		fmt.Fprintf(b.out, "%d %s, ", h.kindCounts[kind], kind)
	}
	fmt.Fprintf(b.out, "synced in %.2f s at the median; the last: %s\n",
		harness.Quantile(took, 0.5).Seconds(), churned)
	fresh, err := b.sync(ctx, "fresh", config)
	if err != nil {
		return err
	}
	fmt.Fprintf(b.out, "a fresh index: %s\n", fresh)
	if err := b.reportSizes(ctx, fresh, churned, largest); err != nil {
		return err
	}

	stores := [2]*syncResult{fresh, churned}
	err = b.serveBoth(ctx, stores, func(servers [2]*harness.Process) error {
		if err := b.sameAnswers(ctx, h, servers); err != nil {
			return err
		}
		return b.comparePages(ctx, "first pages after the updates against a fresh index", servers)
	})
	if err != nil {
		return err
	}
	for _, command := range [][]string{{"compact"}, {"gc", "--retain", "0"}} {
		if _, err := harness.Measure(b.tine.Command(ctx, append(command, "--store", churned.dir)...)); err != nil {
			return err
		}
	}
	if churned.size, err = harness.DiskSize(churned.dir); err != nil {
		return err
	}
	b.checkLimit(sizeAfterCompacting, float64(churned.size)/float64(fresh.size), 1.1, "x")
	return b.serveBoth(ctx, stores, func(servers [2]*harness.Process) error { return b.sameAnswers(ctx, h, servers) })
}

// reportSizes says what the churned store is made of. largest is the most that it took after any sync.
func (b *bench) reportSizes(ctx context.Context, fresh, churned *syncResult, largest int64) error {
	_, latest, err := openLatest(ctx, churned.dir)
	if err != nil {
		return err
	}
	var named, waste int64
	for _, object := range latest.Objects() {
		named += object.Size
	}
	for _, stored := range latest.Slices {
		waste += stored.Waste
	}
	ratio := func(size int64) float64 { return float64(size) / float64(fresh.size) }
	fmt.Fprintf(b.out, "in sizes of that: generation %d takes %.2f (estimated waste %.2f), and superseded ones %.2f; "+
		"the store was at most %.2f after any sync; %.1f were written in all\n", latest.Number,
		ratio(named), ratio(waste), ratio(churned.size-named), ratio(largest), ratio(named+latest.DroppedBytes))
	b.addSizes(fmt.Sprintf("The store straight after %d updates, against a fresh one", b.updates),
		[2]int64{fresh.size, churned.size}, 1.3)
	return nil
}

const sizeAfterCompacting = "the store after compact and gc against a fresh one"
