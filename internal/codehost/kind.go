// Package codehost knows the addresses of the pages of GitHub, GitLab and Gitea, and makes links to them.
package codehost

import (
	"net/url"
	"strings"
)

// A Kind is the software that a code host runs. Its value is its key in a sync file.
type Kind string

// Forgejo counts as Gitea.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
	Gitea  Kind = "gitea"
)

// Kinds lists all kinds.
var Kinds = []Kind{GitHub, GitLab, Gitea}

// A Host is a code host's kind, and the URL of its pages without a final slash.
type Host struct {
	Kind Kind
	URL  string
}

var publicHosts = []Host{
	{GitHub, "https://github.com"}, {GitLab, "https://gitlab.com"},
	{Gitea, "https://gitea.com"}, {Gitea, "https://codeberg.org"},
}

// ParseRemote splits a git URL, also one in the form host:path. The path has no outer slashes and no ".git".
// The result has no credentials, and is empty for a local source.
func ParseRemote(remote string) (address url.URL) {
	if before, after, found := strings.Cut(remote, ":"); found && !strings.HasPrefix(after, "//") {
		remote = "ssh://" + before + "/" + after
	}
	parsed, err := url.Parse(remote)
	if err != nil || parsed.Host == "" {
		return url.URL{}
	}
	path := strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")
	return url.URL{Scheme: parsed.Scheme, Host: strings.ToLower(parsed.Host), Path: path}
}

// PathOf returns the path of a git URL's repository, such as llvm/llvm-project, if that is on the host.
func (h Host) PathOf(remote string) (path string, ok bool) {
	own, other := ParseRemote(h.URL), ParseRemote(remote)
	if other.Path == "" || own.Hostname() != other.Hostname() {
		return "", false
	}
	// Over ssh a host has another port, and no folder before the path.
	if !strings.HasPrefix(other.Scheme, "http") {
		return other.Path, true
	}
	path, ok = strings.CutPrefix(other.Path, strings.TrimPrefix(own.Path+"/", "/"))
	return path, ok && own.Port() == other.Port()
}

// RepositoryURL returns the address of the main page of the repository at a path.
func (h Host) RepositoryURL(path string) string { return h.URL + "/" + EscapePath(path) }

// TemplateFor returns the link template of a git URL that is on one of the hosts, or on a public one. Otherwise it
// returns "".
func TemplateFor(remote string, hosts ...Host) string {
	for _, known := range [][]Host{hosts, publicHosts} {
		for _, host := range known {
			if path, ok := host.PathOf(remote); ok {
				return host.Kind.Template(host.RepositoryURL(path))
			}
		}
	}
	return ""
}

// Template returns the link template of the repository that has a main page.
func (k Kind) Template(repositoryURL string) string {
	return repositoryURL + "/" + layouts[k].file + fileSuffix
}
