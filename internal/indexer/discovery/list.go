package discovery

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
)

const (
	// pageSize is the most that GitHub and GitLab give. Gitea lowers it to its own limit.
	pageSize = 100
	// maxRepositories and maxPages bound one listing.
	maxRepositories = 100_000
	maxPages        = 10_000
)

var (
	errTooMany  = fmt.Errorf("there are over %d repositories; name a smaller organisation or group", maxRepositories)
	errEndless  = errors.New("the host's pages do not end; check that no proxy drops the query of its URLs")
	errEmptyOrg = errors.New("the host lists no repository; check the name, and that the token may read them")
	errNoForks  = errors.New("the host lists no fork any more; check that the token may read them. " +
		"If they are gone, name them under skip")
	errNoPrivate = errors.New("the host lists no private repository any more; check that the token may read them. " +
		"If they are gone, take them out of include")
)

// A page is part of a list.
type page struct {
	repositories []Repository
	// hasNext says that another page follows. If the host does not say, total is the length of the whole list.
	hasNext bool
	total   int
}

func newPage[T any](items []*T, convert func(*T) Repository, header http.Header) page {
	p := page{hasNext: strings.Contains(strings.Join(header.Values("Link"), ","), `rel="next"`)}
	for _, item := range items {
		if item != nil {
			p.repositories = append(p.repositories, convert(item))
		}
	}
	return p
}

// A Listing is what a host says of a source.
type Listing struct {
	// Repositories are by path. With an error they are those that were listed before it.
	Repositories map[string]Repository
	// Gone has the paths of the known repositories that have left the source or were renamed, with the new path if
	// that is in the source.
	Gone map[string]string
	Err  error
}

// List lists the source. A known repository, of which Path and Private are enough, is not gone for being unlisted,
// since pages shift while they are read. It is gone if the listing ran to its end, and the host then says so when it
// is asked for that repository.
func (s *Session) List(ctx context.Context, known []Repository) *Listing {
	l := &Listing{Repositories: map[string]Repository{}, Gone: map[string]string{}}
	var err error
	if s.source.Org != "" {
		err = s.listOrg(ctx, l)
	} else {
		err = s.listForks(ctx, l, known)
	}
	if err == nil {
		err = s.findUnlisted(ctx, l, known)
	}
	if err != nil {
		l.Err = s.explain(ctx, err)
	}
	return l
}

func (s *Session) listOrg(ctx context.Context, l *Listing) error {
	_, err := s.readPages(l, func(number int) (page, error) { return s.api.orgPage(ctx, s.source.Org, number) })
	if err == nil && len(l.Repositories) == 0 {
		return errEmptyOrg
	}
	return err
}

// listForks lists a repository, its forks, and theirs.
func (s *Session) listForks(ctx context.Context, l *Listing, known []Repository) error {
	root, err := s.repository(ctx, s.source.ForksOf)
	if err != nil {
		return err
	}
	l.Repositories[root.Path] = root
	for queue := []Repository{root}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0].Path
		added, err := s.readPages(l, func(number int) (page, error) { return s.api.forksPage(ctx, parent, number) })
		if err != nil && (parent == root.Path || !isGone(err)) {
			return fmt.Errorf("%s: %w", parent, err)
		}
		queue = append(queue, slices.DeleteFunc(added, func(r Repository) bool { return !r.hasForks })...)
	}
	isKnownFork := func(r Repository) bool { return r.Path != root.Path && !strings.EqualFold(r.Path, s.source.ForksOf) }
	if len(l.Repositories) == 1 && slices.ContainsFunc(known, isKnownFork) {
		return errNoForks
	}
	return nil
}

// readPages adds a whole list to the listing, and returns the repositories that were new to that.
func (s *Session) readPages(l *Listing, read func(number int) (page, error)) (added []Repository, _ error) {
	seen := map[string]bool{}
	for number := 1; number <= maxPages; number++ {
		p, err := read(number)
		if err != nil {
			return added, err
		}
		before := len(seen)
		for _, r := range p.repositories {
			if err := s.clean(&r); err != nil {
				return added, err
			}
			seen[r.Path] = true
			if _, isListed := l.Repositories[r.Path]; !isListed && !r.noCode {
				l.Repositories[r.Path] = r
				added = append(added, r)
			}
		}
		switch {
		case max(len(l.Repositories), len(seen)) > maxRepositories:
			return added, errTooMany
		case !p.hasNext && (len(p.repositories) == 0 || len(seen) >= p.total):
			return added, nil
		case len(p.repositories) > 0 && len(seen) == before:
			return added, errEndless
		}
	}
	return added, errEndless
}

func (s *Session) findUnlisted(ctx context.Context, l *Listing, known []Repository) (err error) {
	// To a token that has lost its rights, a host says of every private repository that it does not exist.
	seesPrivate := false
	owners := map[string]bool{}
	for _, r := range l.Repositories {
		seesPrivate = seesPrivate || r.Private
		owners[path.Dir(r.Path)] = true
	}
	for _, old := range known {
		if _, isListed := l.Repositories[old.Path]; isListed {
			continue
		}
		now, lookupErr := s.repository(ctx, old.Path)
		_, isListed := l.Repositories[now.Path]
		switch {
		case isGone(lookupErr) && old.Private && !seesPrivate:
			err = errNoPrivate
		case isGone(lookupErr):
			l.Gone[old.Path] = ""
		case lookupErr != nil:
			return fmt.Errorf("%s: %w", old.Path, lookupErr)
		case now.noCode || !isListed && !s.mayContain(now, owners):
			l.Gone[old.Path] = ""
		default:
			l.Repositories[now.Path] = now
			if now.Path != old.Path {
				l.Gone[old.Path] = now.Path
			}
		}
	}
	return err
}

// mayContain is true of any fork, since one whose parent is hidden or deleted is on no list. An organisation that was
// renamed still answers to its old name, so the owners of the listed repositories count as well.
func (s *Session) mayContain(r Repository, owners map[string]bool) bool {
	if s.source.ForksOf != "" {
		return r.isFork
	}
	_, inOrg := s.source.PathInOrg(r.Path)
	return inOrg || owners[path.Dir(r.Path)]
}
