package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

const (
	// fewForks is what many forks are compared with. The names of the first ones match fewForksPattern.
	fewForks        = 10
	fewForksPattern = "f0000?"
	// scaleLimit is how much more many forks may cost than few.
	scaleLimit = 2
	// timedCommits are enough to spread over the interval at which nodes look for commits.
	timedCommits = 21
)

// scaleRequests are asked of all forks at once, by route. They suit the default of -scale-folders.
var scaleRequests = []struct {
	measure, route, parameter string
	values                    []string
}{
	{"First page", "search", "q", []string{
		"getSplatValue", "llvm_unreachable", "SmallVector", "PromoteMemToReg", `"must be a power of"`, `/get\w+Cost\(/`,
		"def:getOperand", "DominatorTree lang:c++", "path:Scalar",
	}},
	{"Definition", "definition", "symbol", []string{
		"Value::getType", "StringRef", "Instruction::eraseFromParent", "PromoteMemToReg", "Loop::getLoopPreheader",
	}},
	{"References", "references", "symbol", []string{
		"Value::getType", "Constant::getSplatValue", "Instruction::eraseFromParent", "PromoteMemToReg",
		"Loop::getLoopPreheader",
	}},
}

// A forkSet is a store of some of a repository's branches, and a cluster on it.
type forkSet struct {
	name, config string
	store        *syncResult
	cluster      *harness.Cluster
}

// scale compares a store of few forks with one of many, each under a router and one shard.
func (b *bench) scale(ctx context.Context) error {
	r, err := b.forksRepository(ctx)
	if err != nil {
		return err
	}
	sets := [2]*forkSet{
		{name: "few", config: entry("llvm", r, fewForksPattern)}, {name: "many", config: entry("llvm", r, "f*")},
	}
	if err := r.git(ctx, nil, "branch", "--force", movingFork, "moving-start"); err != nil {
		return err
	}
	for i, set := range sets {
		if set.store, err = b.sync(ctx, set.name, set.config); err != nil {
			return err
		}
		forks := []int{fewForks, b.forks}[i]
		fmt.Fprintf(b.out, "%d forks: %s\n", forks, set.store)
		// Each cluster needs a directory of its own for its shard.
		nodes, err := harness.NewTine(ctx, b.tine.Path, b.tine.Dir)
		if err != nil {
			return err
		}
		if set.cluster, err = nodes.Cluster(ctx, set.store.dir, 1, 1); err != nil {
			return err
		}
		defer set.cluster.Kill()
		if err := expectCount(ctx, set.cluster.Router, `/"inFork\d+"/`, forks, forks*b.forkChanges); err != nil {
			return err
		}
	}
	prefix := fmt.Sprintf("%d forks against %d: ", b.forks, fewForks)
	if err := b.timeRequests(ctx, prefix, sets); err != nil {
		return err
	}
	if err := b.measureMemory(ctx, prefix, sets); err != nil {
		return err
	}
	return b.timeCommits(ctx, prefix, r, sets)
}

func forkName(number int) string { return fmt.Sprintf("f%05d", number) }

// movingFork is the one that gets commits. The tag moving-start is where it began.
var movingFork = forkName(0)

// forksRepository returns a repository with some folders of upstream on main, and a branch for each fork.
func (b *bench) forksRepository(ctx context.Context) (repository, error) {
	name := fmt.Sprintf("%s/part-%.4x", b.repoDir, sha256.Sum256([]byte(b.scaleFolders)))
	folders := strings.Split(b.scaleFolders, ",")
	upstream, err := cachedRepository(ctx, name+".git", "", importDirectory(b.upstream, folders...))
	if err != nil {
		return "", err
	}
	e, err := upstream.editor(ctx, "main", b.random())
	if err != nil {
		return "", err
	}
	defer e.close()
	name += fmt.Sprintf("-%dx%d-%d.git", b.forks, b.forkChanges, b.seed)
	return cachedRepository(ctx, name, upstream, func(s *importStream) error {
		for i := range b.forks {
			s.commit(forkName(i), e.tree.Revision)
			if err := e.insert(s, b.forkChanges, fmt.Sprintf("inFork%d", i)); err != nil {
				return err
			}
		}
		_, err := fmt.Fprintf(s, "reset refs/tags/moving-start\nfrom refs/heads/%s\n", movingFork)
		return err
	})
}

func (b *bench) timeRequests(ctx context.Context, prefix string, sets [2]*forkSet) error {
	routers := [2]*harness.Process{sets[0].cluster.Router, sets[1].cluster.Router}
	for _, kind := range scaleRequests {
		fmt.Fprintln(b.out, kind.measure+":")
		var means [2]time.Duration
		for _, value := range kind.values {
			times, err := b.timeBoth(ctx, routers, kind.route, url.Values{kind.parameter: {value}}, value)
			if err != nil {
				return err
			}
			means[0] += times[0] / time.Duration(len(kind.values))
			means[1] += times[1] / time.Duration(len(kind.values))
		}
		b.addTimes(prefix+strings.ToLower(kind.measure), means, scaleLimit)
	}
	return nil
}

// measureMemory reads what the nodes take after the requests. Resident memory has the store's pages that they map.
// The size at which Go next collects the heap is twice the live heap, and is given for information.
func (b *bench) measureMemory(ctx context.Context, prefix string, sets [2]*forkSet) error {
	for node, role := range []string{"router", "shard"} {
		for _, kind := range []struct {
			name, metric string
			limit        float64
		}{{"resident memory", "process_resident_memory_bytes", scaleLimit}, {"heap goal", "go_memstats_next_gc_bytes", 0}} {
			var sizes [2]int64
			for i, set := range sets {
				size, err := harness.Metric(ctx, set.cluster.Nodes()[node].URL, kind.metric)
				if err != nil {
					return err
				}
				sizes[i] = int64(size)
			}
			b.addSizes(fmt.Sprintf("%sthe %s's %s", prefix, role, kind.name), sizes, kind.limit)
		}
	}
	return nil
}

// timeCommits adds one line to a fork, time and again, and syncs each store after it.
func (b *bench) timeCommits(ctx context.Context, prefix string, r repository, sets [2]*forkSet) error {
	var (
		written [2]int64
		took    [2][]time.Duration
	)
	random := b.random()
	for step := range timedCommits {
		word := fmt.Sprintf("oneLine%d", step)
		change := func(e *editor, s *importStream) error { return e.insert(s, 1, word) }
		if err := b.commit(ctx, r, movingFork, movingFork, random, change); err != nil {
			return err
		}
		for i, set := range sets {
			bytes, duration, err := b.syncUntilFound(ctx, set, word)
			if err != nil {
				return err
			}
			written[i] += bytes / timedCommits
			took[i] = append(took[i], duration)
		}
	}
	b.addSizes(prefix+"bytes written for a one-line commit", written, scaleLimit)
	b.addTimes(prefix+"from the start of its sync until it is searchable", medians(took), scaleLimit)
	return nil
}

// syncUntilFound returns the size of the files that a sync adds, and the time until the router finds a word.
func (b *bench) syncUntilFound(
	ctx context.Context, set *forkSet, word string,
) (written int64, took time.Duration, err error) {
	before, err := fileSizes(set.store.dir)
	if err != nil {
		return 0, 0, err
	}
	// Otherwise each sync would start at the same point between two of the nodes' polls.
	time.Sleep(rand.N(250 * time.Millisecond))
	started := time.Now()
	if _, err := harness.Measure(b.syncCommand(ctx, set.store.dir)); err != nil {
		return 0, 0, err
	}
	err = set.cluster.Router.Await(ctx, func(ctx context.Context) error {
		return expectCount(ctx, set.cluster.Router, word+" word:yes", 1, 1)
	})
	took = time.Since(started)
	if err != nil {
		return 0, 0, err
	}
	after, err := fileSizes(set.store.dir)
	for path, size := range after {
		if _, existed := before[path]; !existed {
			written += size
		}
	}
	return written, took, err
}

func fileSizes(dir string) (map[string]int64, error) {
	sizes := map[string]int64{}
	return sizes, harness.EachFile(func(path string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil {
			sizes[path] = info.Size()
		}
		return err
	}, dir)
}
