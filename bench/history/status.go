package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

const notTaken = "not taken"

// A label is the true status of a commit in a repo: ancestor, picked, reverted or not taken.
type label struct{ repo, commit, status string }

type commit struct{ hash, revision, subject, message string }

var (
	trunkRevision = regexp.MustCompile(`git-svn-id: \S+/trunk@(\d+)`)
	revertLine    = regexp.MustCompile(`(?m)^This reverts (?:commit )?(?:([0-9a-f]{40})|r(\d+))\.?$`)
	undoes        = regexp.MustCompile(`(?i)revert|back(ing)? out|roll|re-?(land|appl|commit|submit|instat)`)
)

// readHistory returns a repo's commits, oldest first.
func (b *bench) readHistory(ctx context.Context, repo string) (commits []commit, err error) {
	clone, ref := b.locate(repo)
	log, err := git(ctx, clone, "log", "--date-order", "--reverse", "--no-merges", "-z", "--format=%H %s%n%B", ref)
	for entry := range strings.SplitSeq(strings.TrimSuffix(log, "\x00"), "\x00") {
		var c commit
		c.hash, entry, _ = strings.Cut(entry, " ")
		c.subject, c.message, _ = strings.Cut(entry, "\n")
		if at := strings.LastIndex(c.message, "git-svn-id"); at >= 0 {
			if found := trunkRevision.FindStringSubmatch(c.message[at:]); found != nil {
				c.revision = found[1]
			}
		}
		commits = append(commits, c)
	}
	return commits, err
}

// mentions counts the other commits of a list that name a commit in any way.
func mentions(among []commit, c commit) (count int) {
	for _, other := range among {
		has := func(name string) bool { return name != "" && strings.Contains(other.message, name) }
		if other.hash != c.hash && (has(c.hash[:7]) || has(c.revision) || has(c.subject)) {
			count++
		}
	}
	return count
}

func shuffled(commits []commit) []commit {
	commits = slices.Clone(commits)
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(commits), func(i, j int) { commits[i], commits[j] = commits[j], commits[i] })
	return commits
}

func undoers(commits []commit) []commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c commit) bool { return !undoes.MatchString(c.message) })
}

// vendorLabels samples the ancestors that no revert mentions, and takes the commits that one revert names and that
// nothing else mentions, when nothing mentions the revert either.
func vendorLabels(commits []commit) (labels []label) {
	suspects := undoers(commits)
	for _, c := range shuffled(commits)[:400] {
		if mentions(suspects, c) == 0 {
			labels = append(labels, label{vendor, c.hash, api.ByAncestor})
		}
	}
	positions := map[string]int{}
	for i, c := range commits {
		positions[c.hash] = i
		positions[c.revision] = i
	}
	for _, revert := range suspects {
		found := revertLine.FindStringSubmatch(revert.message)
		if found == nil {
			continue
		}
		if at, isKnown := positions[found[1]+found[2]]; isKnown {
			later := commits[at:min(at+3000, len(commits))]
			if mentions(later, commits[at]) == 1 && mentions(later, revert) == 0 {
				labels = append(labels, label{vendor, commits[at].hash, api.Reverted})
			}
		}
	}
	return labels
}

// androidLabels samples upstream's commits. Android has those whose Subversion revision it has.
func androidLabels(theirs, upstreams []commit) (labels []label) {
	has := map[string]bool{}
	for _, c := range theirs {
		has[c.hash] = true
		has[c.revision] = c.revision != ""
	}
	suspects := undoers(theirs)
	for _, c := range shuffled(upstreams)[:600] {
		switch {
		case mentions(suspects, c) > 0:
		case has[c.hash]:
			labels = append(labels, label{android, c.hash, api.ByAncestor})
		case has[c.revision]:
			labels = append(labels, label{android, c.hash, api.ByPick})
		default:
			labels = append(labels, label{android, c.hash, notTaken})
		}
	}
	return labels
}

func (b *bench) labels(ctx context.Context) (labels []label, err error) {
	if len(b.truth) == 0 {
		return nil, errors.New("-truth matches no file")
	}
	for _, file := range b.truth {
		table, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(table)) {
			row := strings.Fields(line)
			if status := map[string]string{"picked": api.ByPick, "unpicked": notTaken}[row[2]]; status != "" {
				labels = append(labels, label{"swift@" + row[0], row[1], status})
			}
		}
	}
	histories := map[string][]commit{}
	for _, repo := range []string{upstream, vendor, android} {
		if histories[repo], err = b.readHistory(ctx, repo); err != nil {
			return nil, err
		}
	}
	labels = append(labels, vendorLabels(histories[vendor])...)
	return append(labels, androidLabels(histories[android], histories[upstream])...), nil
}

func (b *bench) statuses(ctx context.Context) error {
	labels, err := b.labels(ctx)
	if err != nil {
		return err
	}
	answers := make([][]api.CommitStatus, len(labels))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, l := range labels {
		group.Go(func() error {
			details, err := harness.Get[api.CommitDetails](ctx, b.server, "commit",
				url.Values{"commit": {l.commit}, "filter": {"repo:" + l.repo}})
			if err == nil {
				answers[i] = details.Statuses
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	right := map[string]int{}
	total := map[string]int{}
	for i, l := range labels {
		got := notTaken
		for _, row := range answers[i] {
			if got = row.Evidence; row.Status == api.Reverted {
				got = api.Reverted
			}
		}
		total[l.status]++
		if got == l.status {
			right[l.status]++
		} else {
			b.wrong("%s in %s is %s, not %s: %+v", l.commit, l.repo, l.status, got, answers[i])
		}
	}
	var parts []string
	sum := 0
	for _, status := range slices.Sorted(maps.Keys(total)) {
		parts = append(parts, fmt.Sprintf("%s %d of %d", status, right[status], total[status]))
		sum += right[status]
	}
	share := 100 * float64(sum) / float64(len(labels))
	b.report("A commit's status in a vendor branch", "99.5%", share >= 99.5,
		"%.2f%%: %s", share, strings.Join(parts, ", "))
	return nil
}

// whoHas asks once about each of upstream's last commits to the indexed directories.
func (b *bench) whoHas(ctx context.Context) error {
	repos, err := harness.Get[api.Repos](ctx, b.server, "repos", nil)
	if err != nil {
		return err
	}
	hashes, err := git(ctx, b.clones["clang"], append([]string{"rev-list", "-1000", "master", "--"}, indexed...)...)
	if err != nil {
		return err
	}
	times := map[string][]time.Duration{}
	for i, hash := range strings.Fields(hashes) {
		route := map[int]string{0: "commit", 5: "patch"}[i%10]
		if route == "" {
			continue
		}
		took, err := b.time(ctx, route, url.Values{"commit": {hash}})
		if err != nil {
			return err
		}
		times[route] = append(times[route], took)
	}
	slow := func(route string) time.Duration { return harness.Quantile(times[route], 0.95).Round(time.Millisecond) }
	b.report(fmt.Sprintf(`"Which forks have this commit?" over %d branches`, len(repos.Repos)), "50 ms",
		median(times["commit"]) <= 50*time.Millisecond,
		"median %v, 95th percentile %v; with the comparison by content, %v and %v",
		median(times["commit"]), slow("commit"), median(times["patch"]), slow("patch"))
	return nil
}
