package reposync

import (
	"maps"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/indexer/discovery"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// selectEntries sets the entries to sync: those that the file lists, and then those that its rules select. Of several
// for the same repository, the first counts.
func (s *Syncer) selectEntries() {
	entries := s.config.byName()
	taken := s.config.addresses()
	holders := map[string]string{}
	for _, repo := range s.stored.Repos {
		holders[entryOf(repo.Name)] = repo.Owner
	}
	totals := map[verdict]int{}
	for i, t := range s.trackers {
		t.counts = map[verdict]int{}
		t.conflicts = nil
		for _, repository := range t.repositories {
			outcome := t.classify(repository)
			t.counts[outcome]++
			totals[outcome]++
			if outcome != selected || taken[hostAndPath(t.cloneURL(repository))] {
				continue
			}
			name := nameOf(repository)
			holder, isHeld := holders[name]
			switch first := entries[name]; {
			case first != nil && first.tracker != nil && first.tracker.source.URL == t.source.URL:
			case first == nil && isHeld && awaitsHolder(s.trackers[:i], holder, repository):
			case first != nil || isHeld && !s.mayReplace(t, holder):
				t.conflicts = append(t.conflicts, name)
			default:
				entries[name] = t.entry(repository)
			}
		}
		slices.Sort(t.conflicts)
	}
	for name := range s.entries {
		if entries[name] == nil {
			s.metrics.removeEntry(name)
			delete(s.repoCounts, name)
		}
	}
	s.entries = entries
	s.metrics.setDiscovered(totals)
}

// awaitsHolder reports whether a repository's repos are those of an earlier rule that has not listed its source yet.
// A later rule must not take them meanwhile, since its patterns may match fewer branches.
func awaitsHolder(earlier []*tracker, holder string, repository discovery.Repository) bool {
	return slices.ContainsFunc(earlier, func(t *tracker) bool {
		return t.owner == holder && !t.hasListed && t.classify(repository) == selected
	})
}

// mayReplace reports whether a rule may give its own content to the name of a repo that has some owner. Whoever can
// make a repository on a host must not replace a repo from elsewhere.
func (s *Syncer) mayReplace(t *tracker, owner string) bool {
	_, heldFrom, _ := strings.Cut(owner, ownerSeparator)
	isInUse := slices.ContainsFunc(s.trackers, func(other *tracker) bool { return other.owner == owner })
	return strings.Contains(heldFrom, t.source.URL+"/") || s.config.owns(owner) && !isInUse
}

// owns reports whether a repo's owner is the file, or one of the rules that it has or had.
func (c *config) owns(owner string) bool {
	file, _, _ := strings.Cut(owner, ownerSeparator)
	return file == c.owner
}

// addresses returns those of the listed entries, as hostAndPath writes them.
func (c *config) addresses() map[string]bool {
	addresses := map[string]bool{}
	for _, e := range c.entries {
		addresses[hostAndPath(e.location)] = true
	}
	return addresses
}

func (r *rule) cloneURL(repository discovery.Repository) string {
	return r.source.RepositoryURL(repository.Path) + ".git"
}

func (t *tracker) entry(repository discovery.Repository) *entry {
	e := t.template
	e.name = nameOf(repository)
	e.location = t.cloneURL(repository)
	e.owner = t.owner
	e.tracker = t
	e.login = t.login
	e.setLink(repository.Path, t.source.Kind.Template(repository.Page))
	return &e
}

// unwanted returns this file's repos that are known to have no place any more, each with the reason.
func (s *Syncer) unwanted(stored *catalog.Generation, results []*fetchResult) map[string]string {
	wanted := map[string]map[string]bool{}
	for _, r := range results {
		wanted[r.entry.name] = r.wanted
	}
	trackers := s.trackersByOwner()
	listed := s.config.addresses()
	mayBeListed := s.awaitedListings(stored)
	reasons := map[string]string{}
	for _, repo := range stored.Repos {
		name := entryOf(repo.Name)
		switch t := trackers[repo.Owner]; {
		case !s.config.owns(repo.Owner):
		case s.entries[name] != nil:
			if wanted[name] != nil && !wanted[name][repo.Name] {
				reasons[repo.Name] = "no branch or tag gives it"
			}
		case t != nil:
			reasons[repo.Name] = s.whyDropped(t, repositoryOf(name), listed)
		case repo.Owner == s.config.owner || !mayBeListed(repositoryOf(name).Path):
			reasons[repo.Name] = "its entry has left the file"
		}
	}
	maps.DeleteFunc(reasons, func(_, reason string) bool { return reason == "" })
	return reasons
}

// awaitedListings returns a test of whether a rule may yet list a repository whose own rule has left the file. It may
// be the same rule with another address, and one that has no repo yet may have a mistyped name.
func (s *Syncer) awaitedListings(stored *catalog.Generation) func(path string) bool {
	awaited := slices.DeleteFunc(slices.Clone(s.trackers), func(t *tracker) bool { return t.hasListed })
	mayListAny := slices.ContainsFunc(awaited, func(t *tracker) bool {
		return !t.hasAnswered || t.source.ForksOf != "" || len(reposOf(stored, t.owner)) == 0
	})
	return func(path string) bool {
		return mayListAny || slices.ContainsFunc(awaited, func(t *tracker) bool {
			_, inOrg := t.source.PathInOrg(path)
			return inOrg
		})
	}
}

// whyDropped returns "" unless the file or the host has said that a discovered repo must go. Silence removes nothing.
func (s *Syncer) whyDropped(t *tracker, held discovery.Repository, listed map[string]bool) string {
	now, isListed := t.repositories[held.Path]
	renamed, isGone := t.gone[held.Path]
	switch {
	case t.classify(held) != selected:
		return "include and skip leave it out"
	case listed[hostAndPath(t.cloneURL(held))]:
		return "it is listed under repos"
	case isListed && now.Private != held.Private:
		return "its visibility has changed"
	case !isGone:
		return ""
	case renamed == "":
		return "the host no longer has it there"
	}
	// The old name stays until the new one is there, unless that is private and it is not.
	successor := t.repositories[renamed]
	if _, isSynced := s.repoCounts[nameOf(successor)]; !isSynced &&
		s.entries[nameOf(successor)] != nil && successor.Private == held.Private {
		return ""
	}
	return "it is now " + renamed
}
