package reposync

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

// An Action is what a sync would do with a repo.
type Action string

// LeaveOut is for a discovered repository that would give no repo, although no pattern under skip says so.
const (
	Add      Action = "add"
	Update   Action = "update"
	Remove   Action = "remove"
	Keep     Action = "keep"
	LeaveOut Action = "leave out"
)

// A Step is an action, and why or from where.
type Step struct {
	Action     Action
	Repo, Note string
}

// Plan says what Once would do, by repo name. It asks the hosts and lists refs, but fetches and writes nothing.
// The Syncer is of no other use afterwards.
func (s *Syncer) Plan(ctx context.Context) ([]Step, syncstatus.Status, error) {
	stored, err := catalog.Latest(ctx, s.options.Store)
	if err != nil {
		return nil, syncstatus.Status{}, err
	}
	s.stored = stored
	s.fetcher.isReadOnly = true
	steps := map[string]Step{}
	status, err := s.syncOnce(ctx, func(ctx context.Context) error {
		return s.settle(ctx, stored, func(results []*fetchResult, remove map[string]string) error {
			for name, reason := range remove {
				steps[name] = Step{Remove, name, reason}
			}
			for _, r := range results {
				for _, step := range s.planEntry(ctx, r) {
					steps[step.Repo] = step
				}
			}
			return nil
		})
	})
	for _, name := range s.PrivateLeftOut() {
		if _, isPlanned := steps[name]; !isPlanned {
			steps[name] = Step{LeaveOut, name, "private"}
		}
	}
	byRepo := func(a, b Step) int { return strings.Compare(a.Repo, b.Repo) }
	return slices.SortedFunc(maps.Values(steps), byRepo), status, err
}

// PrivateLeftOut returns the paths of the repositories that are left out only for being private.
// It must not be called while a sync runs.
func (s *Syncer) PrivateLeftOut() []string {
	paths := map[string]bool{}
	listed := s.config.addresses()
	for _, t := range s.trackers {
		for path, repository := range t.repositories {
			isTaken := s.entries[nameOf(repository)] != nil || listed[hostAndPath(t.cloneURL(repository))]
			if t.classify(repository) == private && !isTaken {
				paths[path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

func (s *Syncer) planEntry(ctx context.Context, r *fetchResult) (steps []Step) {
	e := r.entry
	if r.err == nil && len(r.wanted) == 0 {
		return []Step{{LeaveOut, e.name, "empty, or no branch or tag matches"}}
	}
	commits := maps.Clone(r.unfetched)
	isCurrent := map[string]bool{}
	for _, tree := range r.trees {
		commits[tree.Name] = tree.Revision
		isCurrent[tree.Name] = s.newBatch().IsCurrent(ctx, s.options.Store, s.stored, tree)
	}
	for name, commit := range commits {
		step := Step{Action: Update, Repo: name}
		_, isUnfetched := r.unfetched[name]
		switch held := s.stored.Repo(name); {
		case held == nil:
			step.Action = Add
			step.Note = "from " + source.Redact(e.location)
		case held.Revision != commit:
			step.Note = describeRevision(held.Revision) + " to " + describeRevision(commit)
		case !isCurrent[name] && !isUnfetched:
			step.Note = "its files or settings may have changed"
		case held.Link != e.link || held.Owner != e.owner:
			step.Note = "its link or owner has changed"
		default:
			step.Action = Keep
		}
		steps = append(steps, step)
	}
	return steps
}

func describeRevision(revision string) string {
	if revision == "" {
		return "no commit"
	}
	return api.ShortHash(revision)
}

// preview takes the place of a fetch. It opens the refs that the mirror is up to date with, and notes the commits of
// the others.
func preview(
	ctx context.Context, repository *source.Repository, r *fetchResult, options source.Options,
	names []string, matched []source.Ref,
) error {
	commits, err := repository.Commits(ctx)
	if err != nil {
		return err
	}
	for i, ref := range matched {
		if commits[ref.Name] == "" {
			return errors.New("the source has no commit at HEAD; name branches")
		}
		options.Name = names[i]
		tree, err := repository.Open(ctx, ref, options)
		if err == nil && tree.Revision == commits[ref.Name] {
			r.trees = append(r.trees, tree)
			continue
		}
		if err == nil {
			_ = tree.Close() // Nothing was written.
		}
		r.unfetched[names[i]] = commits[ref.Name]
	}
	return nil
}
