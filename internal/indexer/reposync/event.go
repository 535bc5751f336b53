package reposync

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/source"
)

// These are the names that the hosts give their events. Gitea uses GitHub's.
var (
	// After pushEvents a ref may differ.
	pushEvents = []string{"push", "create", "delete", "Push Hook", "Tag Push Hook", "System Hook"}
	// After repositoryEvents a repository may be new, gone, renamed or of another visibility.
	repositoryEvents = []string{"repository", "fork", "public", "Project Hook", "Subgroup Hook"}
	// systemPushEvents are the kinds of GitLab's System Hook that are pushes. Other hosts' events have no kind.
	systemPushEvents = []string{"", "push", "tag_push", "repository_update"}
)

// An event is what a call of the webhook says. It only picks what to look at, and is not believed beyond that.
type event struct {
	isPush bool
	// addresses are those of the repository, as hostAndPath writes them, and path is its path on its host.
	addresses []string
	path      string
	isFork    bool
}

// parseEvent reads the body of an event of some name, which may be empty.
func parseEvent(name string, body []byte) (e event, err error) {
	// GitHub sends a form unless it is told otherwise.
	if bytes.HasPrefix(body, []byte("payload=")) {
		form, err := url.ParseQuery(string(body))
		if err != nil {
			return e, err
		}
		body = []byte(form.Get("payload"))
	}
	var payload struct {
		// SystemEvent is GitLab's name for the kind of a System Hook.
		SystemEvent         string `json:"event_name"`
		Repository, Project struct {
			GitHubHTTP string `json:"clone_url"`
			GitHubSSH  string `json:"ssh_url"`
			GitHubPath string `json:"full_name"`
			GitLabHTTP string `json:"git_http_url"`
			GitLabSSH  string `json:"git_ssh_url"`
			GitLabPath string `json:"path_with_namespace"`
			Fork       bool   `json:"fork"`
		}
	}
	err = json.Unmarshal(body, &payload)
	repository, project := payload.Repository, payload.Project
	e = event{
		isPush: !slices.Contains(repositoryEvents, name) && slices.Contains(systemPushEvents, payload.SystemEvent),
		path:   cmp.Or(repository.GitHubPath, project.GitLabPath), isFork: repository.Fork,
	}
	for _, address := range []string{
		repository.GitHubHTTP, repository.GitHubSSH, repository.GitLabHTTP, repository.GitLabSSH,
		project.GitLabHTTP, project.GitLabSSH,
	} {
		if address != "" {
			e.addresses = append(e.addresses, hostAndPath(address))
		}
	}
	return e, err
}

// hostAndPath is equal for the ways to write one repository's URL. For a path it is empty.
func hostAndPath(address string) string {
	remote := codehost.ParseRemote(source.Redact(address))
	return strings.ToLower(path.Join(remote.Hostname(), remote.Path))
}

// handle starts what an event calls for.
func (s *Syncer) handle(ctx context.Context, e event) {
	isDiscovered := false
	for _, t := range s.trackers {
		repository, isKnown := t.repositories[e.path]
		_, inOrg := t.source.PathInOrg(e.path)
		isDiscovered = isDiscovered || isKnown || inOrg
		switch {
		case !e.isPush:
			s.list(ctx, t, listRequest{list: true})
		case e.path == "":
			s.list(ctx, t, listRequest{list: true, fetchAll: true})
		case isKnown && t.classify(repository) == selected:
			s.list(ctx, t, listRequest{pushed: map[string]bool{e.path: true}})
		case !isKnown && (inOrg || t.source.ForksOf != "" && e.isFork):
			s.list(ctx, t, listRequest{list: true})
		}
	}
	if e.isPush {
		s.start(ctx, s.config.entriesAt(e.addresses, isDiscovered)...)
	}
}

// entriesAt returns the listed entries at any of the addresses. If the repository is not known at all it returns all,
// since a path may be a mirror of what was pushed.
func (c *config) entriesAt(addresses []string, isDiscovered bool) (entries []*entry) {
	for _, e := range c.entries {
		if address := hostAndPath(e.location); address != "" && slices.Contains(addresses, address) {
			entries = append(entries, e)
		}
	}
	if len(entries) == 0 && !isDiscovered {
		return c.entries
	}
	return entries
}
