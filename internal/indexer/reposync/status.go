package reposync

import (
	"context"
	"maps"
	"slices"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

// record replaces an entry's failures. If the whole entry failed, the error is recorded for each of its repos in the
// store, or under the entry's name if it has none.
func (s *Syncer) record(held []string, r *fetchResult) {
	name := r.entry.name
	maps.DeleteFunc(s.failures, func(repo, _ string) bool { return entryOf(repo) == name })
	for repo, err := range r.failures {
		s.failures[repo] = err.Error()
		s.log.Warn("cannot sync", "repo", repo, "error", err)
	}
	s.metrics.synced(name, r.err == nil && len(r.failures) == 0)
	if r.err == nil {
		return
	}
	s.log.Warn("cannot sync", "repo", name, "error", r.err)
	kept := slices.DeleteFunc(held, func(repo string) bool { return r.wanted != nil && !r.wanted[repo] })
	if len(kept) == 0 {
		kept = []string{name}
	}
	for _, repo := range kept {
		s.failures[repo] = r.err.Error()
	}
}

// status returns all that is wrong now.
func (s *Syncer) status(ctx context.Context) syncstatus.Status {
	status := syncstatus.Status{Failures: maps.Clone(s.failures)}
	// Which repos a problem concerns only decides who is told of it.
	var stored *catalog.Generation
	latest := func() *catalog.Generation {
		if stored == nil {
			stored, _ = catalog.Latest(ctx, s.options.Store)
		}
		if stored == nil {
			return s.stored
		}
		return stored
	}
	if s.mistake != nil {
		status.Problems = append(status.Problems, s.config.describeMistake(latest(), s.mistake))
	}
	for _, t := range s.trackers {
		if cause := s.problem(t); cause != "" {
			problem := syncstatus.Problem{Source: t.source.String(), Cause: cause}
			if t.err != nil {
				problem.Repos = reposOf(latest(), t.owner)
			}
			status.Problems = append(status.Problems, problem)
		}
	}
	return status
}

func (c *config) describeMistake(stored *catalog.Generation, mistake error) syncstatus.Problem {
	problem := syncstatus.Problem{Cause: mistake.Error()}
	for _, repo := range stored.Repos {
		if c.owns(repo.Owner) {
			problem.Repos = append(problem.Repos, repo.Name)
		}
	}
	return problem
}

func (s *Syncer) publish(ctx context.Context) error {
	status := s.status(ctx)
	if !canHoldProblems(s.stored) {
		status = asFailures(status)
	}
	if s.published != nil && s.published.Equal(status) {
		return nil
	}
	s.published = nil
	if err := syncstatus.Write(ctx, s.options.Store, s.config.owner, status); err != nil {
		return err
	}
	s.published = &status
	return nil
}

// canHoldProblems is false while the first release may read the store, since it refuses a status that has any.
func canHoldProblems(stored *catalog.Generation) bool { return stored.Format > 1 }

// asFailures turns a listing that fails into a failure of each of its repos, and drops the other problems.
func asFailures(status syncstatus.Status) syncstatus.Status {
	failures := maps.Clone(status.Failures)
	for _, problem := range status.Problems {
		if problem.Source == "" {
			continue
		}
		for _, repo := range problem.Repos {
			// The cause can name other repositories, which a token for this one may not see.
			failures[repo] = "its code host cannot be listed; the log of tine sync has the cause"
		}
	}
	return syncstatus.Status{Failures: failures}
}

// PublishMistake shows the file's mistake, which has kept a sync from starting, to those who watch the cluster.
// It does nothing for a file that has no repo in the store, since no later sync might take the note away.
func PublishMistake(ctx context.Context, options Options) error {
	c, mistake := loadConfig(options.ConfigFile)
	if mistake == nil {
		return nil
	}
	stored, err := catalog.LatestWritable(ctx, options.Store)
	if err != nil {
		return err
	}
	problem := c.describeMistake(stored, mistake)
	if len(problem.Repos) == 0 || !canHoldProblems(stored) {
		return nil
	}
	status, _ := syncstatus.Read(ctx, options.Store, c.owner) // One that is damaged is replaced.
	status.Problems = []syncstatus.Problem{problem}
	return syncstatus.Write(ctx, options.Store, c.owner, status)
}
