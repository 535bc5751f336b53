// Package discovery asks a code host for the repositories of an organisation, or for the forks of a repository.
//
// Each kind of host has a file that adapts its own Go client. They share one transport, which keeps requests on the
// host and within its rate limit. No address from an answer is ever requested: pages are asked for by number, and a
// repository is fetched from the configured host, by its path.
package discovery

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tine-search/tine/internal/codehost"
)

// A Source is a set of repositories on a host. It has either Org or ForksOf.
type Source struct {
	codehost.Host
	Org, ForksOf string
	// TokenFile may be empty.
	TokenFile string
}

// String identifies the set, whatever the token.
func (s Source) String() string {
	if s.Org != "" {
		return s.URL + "/" + s.Org
	}
	return "the forks of " + s.URL + "/" + s.ForksOf
}

// PathInOrg returns the part of a repository's path that is below the organisation. Hosts ignore case.
func (s Source) PathInOrg(path string) (below string, ok bool) {
	end := len(s.Org) + 1
	if s.Org == "" || len(path) < end || !strings.EqualFold(path[:end], s.Org+"/") {
		return "", false
	}
	return path[end:], true
}

// A Repository is what a host says of one.
type Repository struct {
	// Path is as in its URL, such as llvm/llvm-project.
	Path string
	// Page is the address at which the host shows it to people.
	Page string
	// Private is set unless the host lets everyone read its code.
	Private bool

	isFork, hasForks bool
	// noCode is set if the host has turned its code off, or is about to delete it.
	noCode bool
}

var pathSegment = regexp.MustCompile(`^\.*[\pL\pN_+-][\pL\pN_+.-]*$`)

// IsPath reports whether a text can be the path of an organisation or a repository.
func IsPath(text string) bool {
	const maxLength = 1024
	for segment := range strings.SplitSeq(text, "/") {
		if !pathSegment.MatchString(segment) {
			return false
		}
	}
	return len(text) <= maxLength
}

// An api is one kind of host's. Pages count from 1.
type api interface {
	orgPage(ctx context.Context, org string, number int) (page, error)
	forksPage(ctx context.Context, path string, number int) (page, error)
	repository(ctx context.Context, path string) (Repository, error)
}

// A Client remembers the rate limits of the hosts that it has asked. It is safe for concurrent use.
type Client struct {
	transport http.RoundTripper
	requests  *prometheus.CounterVec

	mu     sync.Mutex
	limits map[limitKey]*rateLimit
}

// A limitKey names those who share a rate limit.
type limitKey struct{ host, token string }

// NewClient returns a client that counts its requests.
func NewClient(registerer prometheus.Registerer) *Client {
	requests := promauto.With(registerer).NewCounterVec(prometheus.CounterOpts{
		Name: "tine_sync_host_requests_total", Help: "Requests to the APIs of code hosts.",
	}, []string{"outcome"})
	for _, outcome := range []string{outcomeAnswered, outcomeLimited, outcomeFailed} {
		requests.WithLabelValues(outcome)
	}
	return &Client{transport: http.DefaultTransport, requests: requests, limits: map[limitKey]*rateLimit{}}
}

func (c *Client) limitOf(key limitKey) *rateLimit {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.limits[key] == nil {
		c.limits[key] = &rateLimit{}
	}
	return c.limits[key]
}

// A Session asks about one source, with the token that its file had when the session was opened.
type Session struct {
	source Source
	token  string
	api    api
}

// Open reads the token, and sends no request.
func (c *Client) Open(source Source) (*Session, error) {
	token, err := readToken(source.TokenFile)
	if err != nil {
		return nil, err
	}
	root, err := url.Parse(source.URL)
	if err != nil {
		return nil, err
	}
	if source.Kind == codehost.GitHub {
		root = gitHubAPI(*root)
	}
	client := &http.Client{Transport: &transport{
		next: c.transport, origin: root, token: token, requests: c.requests,
		limit: c.limitOf(limitKey{source.URL, token}),
	}}
	s := &Session{source: source, token: token}
	switch source.Kind {
	case codehost.GitHub:
		s.api, err = newGitHub(root.String(), token, client)
	case codehost.GitLab:
		s.api, err = newGitLab(root.String(), token, client)
	case codehost.Gitea:
		s.api, err = newGitea(root.String(), token, client)
	}
	return s, err
}

// GitLogin returns what git gives the host to fetch a repository. The password is the token, and may be empty.
func (s *Session) GitLogin() (user, password string) {
	// Any name goes with a personal token. These also go with GitLab's OAuth tokens, and those of GitHub's apps.
	if s.source.Kind == codehost.GitLab {
		return "oauth2", s.token
	}
	return "x-access-token", s.token
}

// IsUnchanged reports whether the host still says the same of a repository's address and visibility.
func (s *Session) IsUnchanged(ctx context.Context, known Repository) bool {
	now, err := s.repository(ctx, known.Path)
	return err == nil && !now.noCode && now.Path == known.Path && now.Private == known.Private
}

// repository follows a rename.
func (s *Session) repository(ctx context.Context, path string) (Repository, error) {
	repository, err := s.api.repository(ctx, path)
	if err == nil {
		err = s.clean(&repository)
	}
	return repository, err
}

// clean makes sure that what a host says can be put in a name and an address.
func (s *Session) clean(r *Repository) error {
	if r.Path == "" {
		return errors.New("the host's answer has a repository with no path")
	}
	if !IsPath(r.Path) || !strings.Contains(r.Path, "/") {
		return fmt.Errorf("the host's answer has %.200q for a repository's path", r.Path)
	}
	// The host may have another name for browsers than for Tine.
	page, err := url.Parse(r.Page)
	r.Page = s.source.RepositoryURL(r.Path)
	if err == nil && (page.Scheme == "https" || page.Scheme == "http") && strings.HasSuffix(page.Path, "/"+r.Path) {
		r.Page = (&url.URL{Scheme: page.Scheme, Host: page.Host, Path: page.Path}).String()
	}
	return nil
}
