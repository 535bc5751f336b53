package reposync

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/indexer/discovery"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

// maxSourceFetches bounds the fetches of one rule's repositories, which all go to one host.
const maxSourceFetches = 8

// ownerSeparator stands between a file's owner and a rule's source, in the owner of a discovered repo. So the catalog
// alone tells a restarted sync which rule a repo is from, while the host may be down.
const ownerSeparator = "\ndiscover "

// A tracker has what is known of one rule's source.
type tracker struct {
	*rule
	// owner marks the rule's repos in the catalog.
	owner string
	// repositories and gone are those of discovery.Listing, over all listings so far.
	repositories map[string]discovery.Repository
	gone         map[string]string
	login        *source.Login
	// err is the last listing's. hasAnswered says that one has ended, and hasListed that one has succeeded.
	err                    error
	hasAnswered, hasListed bool
	// isBusy says that the host is being asked, and due is what to ask it next.
	isBusy bool
	due    listRequest
	slots  chan struct{}

	// counts and conflicts are set by selectEntries.
	counts    map[verdict]int
	conflicts []string
}

// A listRequest says what to ask a host, and which repositories to fetch afterwards. A repository is only ever fetched
// after the host has confirmed its visibility, so that private commits do not arrive under a public name.
type listRequest struct {
	// list asks for a listing, after which the repositories that have no repo yet are fetched, or with fetchAll all.
	list, fetchAll bool
	// pushed has paths to fetch in any case.
	pushed map[string]bool
}

// A listResult answers a listRequest.
type listResult struct {
	tracker *tracker
	request listRequest
	login   *source.Login
	// listing is nil if the host has only confirmed the pushed repositories.
	listing *discovery.Listing
	// stored is nil if the catalog was not read.
	stored *catalog.Generation
}

// updateTrackers gives each rule of the configuration a tracker, and keeps those of the sources that it had before.
func (s *Syncer) updateTrackers() {
	left := s.trackersByOwner()
	s.trackers = nil
	for _, r := range s.config.rules {
		owner := s.config.owner + ownerSeparator + r.source.String()
		t := left[owner]
		delete(left, owner)
		if t == nil {
			t = &tracker{
				owner: owner, repositories: map[string]discovery.Repository{}, gone: map[string]string{},
				slots: make(chan struct{}, maxSourceFetches),
			}
		}
		t.rule = r
		s.trackers = append(s.trackers, t)
		s.metrics.addEntry(t.label())
	}
	for _, t := range left {
		s.metrics.removeEntry(t.label())
	}
}

func (s *Syncer) trackersByOwner() map[string]*tracker {
	trackers := make(map[string]*tracker, len(s.trackers))
	for _, t := range s.trackers {
		trackers[t.owner] = t
	}
	return trackers
}

func (t *tracker) label() string { return syncstatus.MetricLabel(t.source.String()) }

// list asks a tracker's host in the background. Requests that come meanwhile are joined into one.
func (s *Syncer) list(ctx context.Context, t *tracker, request listRequest) {
	t.due.list = t.due.list || request.list
	t.due.fetchAll = t.due.fetchAll || request.fetchAll
	if t.due.pushed == nil {
		t.due.pushed = map[string]bool{}
	}
	maps.Copy(t.due.pushed, request.pushed)
	if t.isBusy || !t.due.list && len(t.due.pushed) == 0 {
		return
	}
	result := &listResult{tracker: t, request: t.due}
	var pushed []discovery.Repository
	for path := range t.due.pushed {
		if repository, isKnown := t.repositories[path]; isKnown {
			pushed = append(pushed, repository)
		}
	}
	t.due = listRequest{}
	t.isBusy = true
	s.listing++
	asked := t.rule
	answersFor := s.answersFor(t)
	s.workers.Go(func() {
		limited, cancel := withTimeout(ctx, s.options.Timeout)
		defer cancel()
		s.askHost(limited, asked, answersFor, pushed, result)
		select {
		case s.listings <- result:
		case <-ctx.Done():
		}
	})
}

// answersFor returns a test of whether a tracker's host must confirm that a repo is gone. That goes for its own, and
// for those of a rule that it may have replaced, as when the host's URL is rewritten. It may run outside the loop.
func (s *Syncer) answersFor(t *tracker) func(catalog.Repo) bool {
	file, trackers, asked := s.config, s.trackersByOwner(), t.source
	return func(repo catalog.Repo) bool {
		if holder := trackers[repo.Owner]; holder != nil {
			return holder == t
		}
		_, inOrg := asked.PathInOrg(repositoryOf(repo.Name).Path)
		hasSameRoot := asked.ForksOf != "" &&
			strings.HasSuffix(strings.ToLower(repo.Owner), "/"+strings.ToLower(asked.ForksOf))
		return strings.HasPrefix(repo.Owner, file.owner+ownerSeparator) && (inOrg || hasSameRoot)
	}
}

// askHost runs outside the loop.
func (s *Syncer) askHost(
	ctx context.Context, r *rule, answersFor func(catalog.Repo) bool, pushed []discovery.Repository, result *listResult,
) {
	session, err := s.hosts.Open(r.source)
	if err != nil {
		result.listing = &discovery.Listing{Err: err}
		return
	}
	result.login = new(source.Login)
	result.login.User, result.login.Password = session.GitLogin()
	hasChanged := func(known discovery.Repository) bool { return !session.IsUnchanged(ctx, known) }
	if !result.request.list && !slices.ContainsFunc(pushed, hasChanged) {
		return
	}
	// Without the catalog no repository is known, and so none is gone. Indexing reports the store's error.
	known := map[discovery.Repository]bool{}
	if stored, err := catalog.Latest(ctx, s.options.Store); err == nil {
		result.stored = stored
		for _, repo := range stored.Repos {
			if repository := repositoryOf(entryOf(repo.Name)); answersFor(repo) && r.classify(repository) == selected {
				known[repository] = true
			}
		}
	}
	result.listing = session.List(ctx, slices.Collect(maps.Keys(known)))
}

// reposOf returns the names of the repos that have an owner.
func reposOf(stored *catalog.Generation, owner string) (names []string) {
	for _, repo := range stored.Repos {
		if repo.Owner == owner {
			names = append(names, repo.Name)
		}
	}
	return names
}

// applyListing takes a host's answer, and starts the fetches that waited for it.
func (s *Syncer) applyListing(ctx context.Context, result *listResult) {
	t := result.tracker
	t.isBusy = false
	s.listing--
	if !slices.Contains(s.trackers, t) {
		return
	}
	// Without a login, git would use the credentials of Tine's user, and follow redirects.
	t.login = cmp.Or(result.login, t.login)
	if result.stored != nil {
		s.stored = result.stored
	}
	before := t.counts
	if result.listing != nil {
		t.update(result.listing)
		s.metrics.synced(t.label(), t.err == nil)
		s.hasNews = true
	}
	s.selectEntries()
	if problem := s.problem(t); result.listing != nil && problem != "" {
		s.log.Warn("cannot discover", "source", t.source.String(), "error", problem)
	}
	if t.err == nil && !maps.Equal(before, t.counts) {
		s.log.Info("discovered", "source", t.source.String(),
			"selected", t.counts[selected], "skipped", t.counts[skipped], "private_left_out", t.counts[private])
	}
	for _, e := range s.entries {
		if e.tracker == t && s.isDue(e, result) {
			s.start(ctx, e)
		}
	}
	s.list(ctx, t, listRequest{})
}

func (s *Syncer) isDue(e *entry, result *listResult) bool {
	path := repositoryOf(e.name).Path
	if result.listing == nil {
		return result.request.pushed[path]
	}
	_, isListed := result.listing.Repositories[path]
	return isListed && (result.request.fetchAll || result.request.pushed[path] || s.repoCounts[e.name] == 0)
}

func (t *tracker) update(listing *discovery.Listing) {
	t.err = listing.Err
	t.hasAnswered = true
	if t.err == nil {
		t.hasListed = true
		clear(t.repositories)
		clear(t.gone)
	}
	for path, repository := range listing.Repositories {
		// An owner that is called "private" must not share names with the private repositories.
		repository.Private = repository.Private || strings.HasPrefix(path, privatePrefix)
		t.repositories[path] = repository
		delete(t.gone, path)
	}
	for path, renamed := range listing.Gone {
		delete(t.repositories, path)
		t.gone[path] = renamed
	}
}

// problem says what is wrong with a tracker's source, or returns "".
func (s *Syncer) problem(t *tracker) string {
	switch {
	case t.err != nil:
		return "cannot list it, so its repos stay as they are: " + t.err.Error()
	case !t.hasAnswered:
		return ""
	case len(t.conflicts) > 0:
		return fmt.Sprintf("repos from elsewhere have the names %.500s; name those under skip, or remove the others",
			strings.Join(t.conflicts, ", "))
	case t.counts[selected] == 0 && t.counts[private] > 0:
		return "it has no repository to index but private ones; " + HowToIncludePrivate
	case t.counts[selected] == 0:
		return "include and skip leave none of its repositories"
	case s.hasNoMatchingRef(t):
		return "none of its repositories has a commit, or a branch or tag that the patterns match"
	}
	return ""
}

// HowToIncludePrivate says what to do about the private repositories that were left out.
const HowToIncludePrivate = `to index them too, write include: ["*", "` + privatePrefix + `*"]`

func (s *Syncer) hasNoMatchingRef(t *tracker) (isSo bool) {
	for _, e := range s.entries {
		if e.tracker != t {
			continue
		}
		if count, isSynced := s.repoCounts[e.name]; !isSynced || count > 0 {
			return false
		}
		isSo = true
	}
	return isSo
}
