package reposync

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/indexer/source"
)

const (
	// maxPayload is the most that GitHub and GitLab send.
	maxPayload = 25 << 20
	// maxPushes can wait while the indexer runs.
	maxPushes = 4096
)

// pushEvents are the events, as GitHub and GitLab name them, after which a ref may differ.
var pushEvents = []string{"push", "create", "delete", "Push Hook", "Tag Push Hook", "System Hook"}

// Webhook returns a handler for GitHub's and GitLab's push events, which makes Run sync the repository pushed to.
// An event only picks among the file's entries: nothing in it is fetched. The text has one secret on each line.
func (s *Syncer) Webhook(secretText []byte) http.Handler {
	known := parseSecrets(secretText)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, text := s.receive(w, r, known)
		outcome := cmp.Or(map[int]string{http.StatusAccepted: "accepted", http.StatusOK: "ignored"}[status], "refused")
		s.metrics.webhooks.WithLabelValues(outcome).Inc()
		http.Error(w, text, status)
	})
}

func (s *Syncer) receive(w http.ResponseWriter, r *http.Request, known secrets) (status int, text string) {
	if !known.mayAccept(r.Header) {
		return http.StatusUnauthorized, errUnauthorized.Error()
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPayload))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge, "an event is limited to 25 MiB"
	} else if err != nil {
		return http.StatusBadRequest, "the event broke off"
	}
	if err := known.verify(r.Header, body); err != nil {
		return http.StatusUnauthorized, err.Error()
	}
	event := cmp.Or(r.Header.Get("X-Github-Event"), r.Header.Get("X-Gitlab-Event"))
	if event != "" && !slices.Contains(pushEvents, event) {
		return http.StatusOK, "not a push"
	}
	addresses, err := pushedAddresses(body)
	if err != nil {
		return http.StatusBadRequest, "the event is not JSON of a push"
	}
	select {
	case s.pushes <- addresses:
		return http.StatusAccepted, "syncing"
	default:
		return http.StatusServiceUnavailable, "too many pushes are waiting"
	}
}

// pushedAddresses returns the addresses of an event's repository, as hostAndPath writes them.
func pushedAddresses(body []byte) (addresses []string, err error) {
	// GitHub sends a form unless it is told otherwise.
	if bytes.HasPrefix(body, []byte("payload=")) {
		form, err := url.ParseQuery(string(body))
		if err != nil {
			return nil, err
		}
		body = []byte(form.Get("payload"))
	}
	var event struct {
		Repository, Project struct {
			GitHubHTTP string `json:"clone_url"`
			GitHubSSH  string `json:"ssh_url"`
			GitLabHTTP string `json:"git_http_url"`
			GitLabSSH  string `json:"git_ssh_url"`
		}
	}
	err = json.Unmarshal(body, &event)
	for _, address := range []string{
		event.Repository.GitHubHTTP, event.Repository.GitHubSSH, event.Repository.GitLabHTTP, event.Repository.GitLabSSH,
		event.Project.GitLabHTTP, event.Project.GitLabSSH,
	} {
		if address != "" {
			addresses = append(addresses, hostAndPath(address))
		}
	}
	return addresses, err
}

// hostAndPath is equal for the ways to write one repository's URL.
func hostAndPath(address string) string {
	address = source.Redact(address)
	if !strings.Contains(address, "://") {
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Hostname() + parsed.Path
	}
	return strings.ToLower(strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"))
}

// entriesAt returns the entries at any of the addresses. If there is none it returns all, since a path may be a mirror
// of what was pushed.
func (c *config) entriesAt(addresses []string) (entries []*entry) {
	for _, e := range c.entries {
		if slices.Contains(addresses, hostAndPath(e.location)) {
			entries = append(entries, e)
		}
	}
	if len(entries) == 0 {
		return c.entries
	}
	return entries
}
