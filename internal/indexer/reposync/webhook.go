package reposync

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
)

const (
	// maxPayload is the most that GitHub and GitLab send.
	maxPayload = 25 << 20
	// maxEvents can wait while the indexer runs.
	maxEvents = 4096
)

// Webhook returns a handler for the events of GitHub, GitLab and Gitea. It makes Run sync the repository pushed to, or
// list the hosts again. Nothing in an event is fetched. The text has one secret on each line.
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
	name := cmp.Or(r.Header.Get("X-Github-Event"), r.Header.Get("X-Gitlab-Event"))
	if name != "" && !slices.Contains(pushEvents, name) && !slices.Contains(repositoryEvents, name) {
		return http.StatusOK, "not a push, or a change of a repository"
	}
	event, err := parseEvent(name, body)
	if err != nil {
		return http.StatusBadRequest, "the event is not JSON of a push or a repository"
	}
	select {
	case s.events <- event:
		return http.StatusAccepted, "syncing"
	default:
		return http.StatusServiceUnavailable, "too many events are waiting"
	}
}
