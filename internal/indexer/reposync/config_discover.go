package reposync

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/discovery"
	"github.com/tine-search/tine/internal/query"
)

// privatePrefix starts the name of each private repository that is discovered, so that a token's pattern for the
// public ones does not match it.
const privatePrefix = "private/"

var discoverKeys = append(
	[]string{"github", "gitlab", "gitea", "org", "forks_of", "token_file", "include", "skip"}, layoutKeys...)

// A rule is an entry under "discover". It makes an entry of each repository of its source that it selects.
type rule struct {
	source        discovery.Source
	line          int
	include, skip []namePattern
	// template has what the entries have in common.
	template entry
}

// A namePattern is an item of include or skip.
type namePattern struct {
	query.Pattern
	// ofPrivate says that it had privatePrefix, and ofPath that it has a slash besides.
	ofPrivate, ofPath bool
}

// nameOf returns the name of a discovered repository's entry.
func nameOf(r discovery.Repository) string {
	if r.Private {
		return privatePrefix + r.Path
	}
	return r.Path
}

// repositoryOf is the inverse of nameOf.
func repositoryOf(name string) discovery.Repository {
	path, isPrivate := strings.CutPrefix(name, privatePrefix)
	return discovery.Repository{Path: path, Private: isPrivate}
}

func (r *rule) matches(p namePattern, repository discovery.Repository) bool {
	if !p.ofPath {
		return p.Match(path.Base(repository.Path))
	}
	below, inOrg := r.source.PathInOrg(repository.Path)
	return p.Match(repository.Path) || inOrg && p.Match(below)
}

// A verdict says whether a rule selects a repository. Its values are those of a metric's label.
type verdict string

const (
	selected verdict = "selected"
	// skipped is a repository that the patterns leave out, and private one that no pattern for private ones includes.
	skipped verdict = "skipped"
	private verdict = "private"
)

func (r *rule) classify(repository discovery.Repository) verdict {
	skips := func(p namePattern) bool { return (repository.Private || !p.ofPrivate) && r.matches(p, repository) }
	includes := func(p namePattern) bool { return repository.Private == p.ofPrivate && r.matches(p, repository) }
	switch {
	case slices.ContainsFunc(r.skip, skips):
		return skipped
	case slices.ContainsFunc(r.include, includes), len(r.include) == 0 && !repository.Private:
		return selected
	case repository.Private:
		return private
	}
	return skipped
}

func (d *document) rules(list *yaml.Node, defaults entry) (rules []*rule) {
	for _, node := range list.Content {
		before := len(d.errs)
		r := d.rule(node, defaults)
		for _, earlier := range rules {
			if len(d.errs) == before && strings.EqualFold(earlier.source.String(), r.source.String()) {
				d.fail(node, "the entry at line %d discovers the same repositories; join the two", earlier.line)
			}
		}
		rules = append(rules, r)
	}
	return rules
}

func (d *document) rule(node *yaml.Node, defaults entry) *rule {
	before := len(d.errs)
	fields := d.mapping(node, "an entry of discover", discoverKeys)
	r := &rule{line: node.Line, template: defaults}
	for _, kind := range codehost.Kinds {
		switch field := fields[string(kind)]; {
		case field != nil && r.source.Kind != "":
			d.fail(node, "an entry of discover has one of github, gitlab and gitea, not several")
		case field != nil:
			var err error
			r.source.Host, err = parseHost(kind, d.text(field, string(kind)))
			d.check(field, err)
		}
	}
	switch org, forksOf := fields["org"], fields["forks_of"]; {
	case len(d.errs) > before:
	case r.source.Kind == "":
		d.fail(node, "an entry of discover needs github, gitlab or gitea, with the host's URL")
	case org != nil && forksOf != nil:
		d.fail(node, "an entry of discover has org or forks_of, not both; write two entries")
	case org != nil:
		r.source.Org = d.hostPath(org, "org", r.source.Host)
	case forksOf != nil:
		r.source.ForksOf = d.hostPath(forksOf, "forks_of", r.source.Host)
	default:
		d.fail(node, "an entry of discover needs org or forks_of")
	}
	if field := fields["token_file"]; field != nil {
		file := d.text(field, "token_file")
		if file == "" {
			d.fail(field, "token_file needs the path of a file")
		}
		r.source.TokenFile = d.path(field, file)
	}
	r.include = d.namePatterns(fields["include"], "include")
	r.skip = d.namePatterns(fields["skip"], "skip")
	if fields["include"] != nil && len(r.include) == 0 && len(d.errs) == before {
		d.fail(fields["include"], "include needs a pattern; without the key, all public repositories are included")
	}
	if r.source.TokenFile == "" && slices.ContainsFunc(r.include, func(p namePattern) bool { return p.ofPrivate }) {
		d.fail(fields["include"], "private repositories cannot be listed without a token_file")
	}
	d.layout(fields, &r.template)
	return r
}

// parseHost quotes nothing of the text, which may hold a token.
func parseHost(kind codehost.Kind, text string) (codehost.Host, error) {
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Hostname() == "":
		return codehost.Host{Kind: kind}, fmt.Errorf("%s needs the host's URL, such as https://%s.com", kind, kind)
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return codehost.Host{Kind: kind}, errors.New("a host's URL cannot have credentials or a query; use token_file")
	}
	host := strings.ToLower(address.Host)
	root := strings.TrimRight(address.EscapedPath(), "/")
	// People also give the address of the API.
	root = strings.TrimSuffix(root, map[codehost.Kind]string{
		codehost.GitHub: "/api/v3", codehost.GitLab: "/api/v4", codehost.Gitea: "/api/v1",
	}[kind])
	if host == "api.github.com" || host == "www.github.com" {
		host = "github.com"
	}
	if root != "" && (kind == codehost.GitHub || host == "gitlab.com") {
		err = fmt.Errorf("give only the host, %s://%s, and name the rest in org or forks_of", address.Scheme, host)
	}
	return codehost.Host{Kind: kind, URL: address.Scheme + "://" + host + root}, err
}

// hostPath reads the path of an organisation or a repository. It may be given as a URL on the host.
func (d *document) hostPath(node *yaml.Node, key string, host codehost.Host) string {
	text := d.text(node, key)
	if path, isURL := host.PathOf(text); isURL {
		text = path
	}
	text = strings.Trim(text, "/")
	slashes, example := 0, "an organisation's name as in its URL, such as llvm"
	if key == "forks_of" {
		slashes, example = 1, "a repository's path on that host, such as llvm/llvm-project"
		text = strings.TrimSuffix(text, ".git")
	}
	// Only GitLab has groups within groups.
	count := strings.Count(text, "/")
	if !discovery.IsPath(text) || count < slashes || count > slashes && host.Kind != codehost.GitLab {
		d.fail(node, "%s must be %s", key, example)
	}
	return text
}

func (d *document) namePatterns(node *yaml.Node, what string) (patterns []namePattern) {
	for _, item := range d.items(node) {
		text, ofPrivate := strings.CutPrefix(d.text(item, "an item of "+what), privatePrefix)
		pattern, err := query.CompileRepoPattern(text)
		d.check(item, err)
		patterns = append(patterns, namePattern{pattern, ofPrivate, strings.Contains(strings.Trim(text, "/"), "/")})
	}
	return patterns
}
