package hosttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/codehost"
)

// A view is a Host as one request finds it.
type view struct {
	codehost.Host
	repositories []Repository
	renamed      map[string]string
	unlisted     map[string]bool
	maxPage      int
	hasToken     bool
}

// A dialect is how one kind of host's API differs from the others.
type dialect struct {
	// The token is in a header, after a scheme.
	header, scheme string
	// org and repository are routes. Only in GitLab's is a path one segment, with its slashes escaped.
	org, repository string
	// sizeKey is the parameter for the size of a page.
	sizeKey              string
	defaultSize, maxSize int
}

var dialects = map[codehost.Kind]dialect{
	// GitHub Enterprise Server has github.com's API under /api/v3.
	codehost.GitHub: {"Authorization", "Bearer ", "/v3/orgs/{org}/repos", "/v3/repos/{owner}/{name}", "per_page", 30, 100},
	codehost.GitLab: {"Private-Token", "", "/v4/groups/{org}/projects", "/v4/projects/{name}", "per_page", 20, 100},
	codehost.Gitea:  {"Authorization", "token ", "/v1/orgs/{org}/repos", "/v1/repos/{owner}/{name}", "limit", 30, 50},
}

func writeJSON[T answer | []answer](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // The client has gone.
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, answer{Message: message})
}

func (v *view) serveAPI(w http.ResponseWriter, r *http.Request) {
	d := dialects[v.Kind]
	given := r.Header.Get(d.header)
	v.hasToken = given == d.scheme+Token
	if given != "" && !v.hasToken {
		writeError(w, http.StatusUnauthorized, "Bad credentials")
		return
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api"+d.org, v.serveOrg)
	routes.HandleFunc("GET /api"+d.repository, v.serveRepository)
	routes.HandleFunc("GET /api"+d.repository+"/forks", v.serveForks)
	routes.ServeHTTP(w, r)
}

func pathOf(r *http.Request) string {
	return strings.TrimPrefix(r.PathValue("owner")+"/"+r.PathValue("name"), "/")
}

func (v *view) visible(keep func(Repository) bool) []Repository {
	isHidden := func(r Repository) bool { return r.Private && !v.hasToken || !keep(r) }
	return slices.DeleteFunc(slices.Clone(v.repositories), isHidden)
}

func (v *view) find(path string) (Repository, bool) {
	found := v.visible(func(r Repository) bool { return strings.EqualFold(r.Path, path) })
	if len(found) == 0 {
		return Repository{}, false
	}
	return found[0], true
}

func (v *view) forksOf(path string) []Repository {
	return v.visible(func(r Repository) bool { return r.Parent == path })
}

func (v *view) serveOrg(w http.ResponseWriter, r *http.Request) {
	prefix := strings.ToLower(r.PathValue("org")) + "/"
	isBelow := func(repository Repository) bool { return strings.HasPrefix(strings.ToLower(repository.Path), prefix) }
	if !slices.ContainsFunc(v.repositories, isBelow) {
		writeError(w, http.StatusNotFound, "Not Found")
		return
	}
	v.writePage(w, r, v.visible(func(repository Repository) bool {
		return isBelow(repository) &&
			(r.FormValue("include_subgroups") == "true" || !strings.Contains(repository.Path[len(prefix):], "/"))
	}))
}

func (v *view) serveRepository(w http.ResponseWriter, r *http.Request) {
	path := pathOf(r)
	repository, found := v.find(cmp.Or(v.renamed[path], path))
	switch {
	case !found:
		writeError(w, http.StatusNotFound, "Not Found")
	case v.renamed[path] != "" && v.Kind != codehost.GitLab:
		http.Redirect(w, r, strings.TrimSuffix(r.URL.Path, path)+repository.Path, http.StatusMovedPermanently)
	default:
		writeJSON(w, http.StatusOK, v.describe(repository))
	}
}

func (v *view) serveForks(w http.ResponseWriter, r *http.Request) {
	if parent, found := v.find(pathOf(r)); found {
		v.writePage(w, r, v.forksOf(parent.Path))
	} else {
		writeError(w, http.StatusNotFound, "Not Found")
	}
}

func (v *view) writePage(w http.ResponseWriter, r *http.Request, all []Repository) {
	all = slices.DeleteFunc(all, func(repository Repository) bool { return v.unlisted[repository.Path] })
	d := dialects[v.Kind]
	query := r.URL.Query()
	size, _ := strconv.Atoi(query.Get(d.sizeKey))
	size = min(cmp.Or(size, d.defaultSize), cmp.Or(v.maxPage, d.maxSize))
	number, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	end := min(number*size, len(all))
	// Gitea's list of forks has only the count, and GitLab leaves that out of a long list.
	if v.Kind == codehost.Gitea {
		w.Header().Set("X-Total-Count", strconv.Itoa(len(all)))
	}
	if end < len(all) && (v.Kind != codehost.Gitea || r.PathValue("org") != "") {
		query.Set("page", strconv.Itoa(number+1))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, v.URL, r.URL.EscapedPath(), query.Encode()))
		if v.Kind == codehost.GitLab {
			w.Header().Set("X-Next-Page", query.Get("page"))
		}
	}
	page := []answer{}
	for _, repository := range all[min((number-1)*size, end):end] {
		page = append(page, v.describe(repository))
	}
	writeJSON(w, http.StatusOK, page)
}

// An answer has the fields that Tine reads, of all three kinds of host.
type answer struct {
	Message    string `json:"message,omitempty"`
	Visibility string `json:"visibility,omitempty"`
	ForksCount int    `json:"forks_count,omitempty"`

	FullName string `json:"full_name,omitempty"`
	HTMLURL  string `json:"html_url,omitempty"`
	Private  bool   `json:"private,omitempty"`
	Fork     bool   `json:"fork,omitempty"`

	PathWithNamespace string  `json:"path_with_namespace,omitempty"`
	WebURL            string  `json:"web_url,omitempty"`
	ForkedFrom        *answer `json:"forked_from_project,omitempty"`
}

func (v *view) describe(r Repository) answer {
	a := answer{Visibility: "public", ForksCount: len(v.forksOf(r.Path))}
	if r.Private {
		a.Visibility = "private"
	}
	if v.Kind != codehost.GitLab {
		a.FullName = r.Path
		a.HTMLURL = v.RepositoryURL(r.Path)
		a.Private = r.Private
		a.Fork = r.Parent != ""
		return a
	}
	a.PathWithNamespace = r.Path
	a.WebURL = v.RepositoryURL(r.Path)
	// A visitor gets only a project's simple fields.
	if !v.hasToken {
		a.Visibility = ""
	} else if r.Parent != "" {
		a.ForkedFrom = &answer{PathWithNamespace: r.Parent}
	}
	return a
}
