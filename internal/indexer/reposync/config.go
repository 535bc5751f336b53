package reposync

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/textfile"
)

const maxConfigSize = 16 << 20

// A config is the content of a configuration file.
type config struct {
	// owner marks the repos that this file manages, and may therefore remove.
	owner   string
	entries []*entry
	rules   []*rule
}

// An entry is one git repository or directory, listed or discovered. Each ref that it matches is a repo.
type entry struct {
	name, location string
	branches, tags []query.Pattern
	link           string
	// hasLink says that the file gives the link, if only an empty one.
	hasLink bool
	options source.Options
	// owner is that of its repos in the catalog.
	owner string
	// tracker and login are set if it was discovered.
	tracker *tracker
	login   *source.Login
}

// setLink fills the repository's path into the link that the file gives. If it gives none, the host's own applies.
func (e *entry) setLink(path, hostsOwn string) {
	switch {
	case !e.hasLink:
		e.link = hostsOwn
	case path == "" && strings.Contains(e.link, "{repo}"):
		e.link = ""
	default:
		e.link = strings.ReplaceAll(e.link, "{repo}", codehost.EscapePath(path))
	}
}

func (e *entry) hasPatterns() bool { return len(e.branches)+len(e.tags) > 0 }

// entryOf returns the name of the entry that a repo comes from.
func entryOf(repo string) string {
	name, _, _ := strings.Cut(repo, "@")
	return name
}

var (
	layoutKeys = []string{"branches", "tags", "prefix", "overlays", "exclude", "link", "history", "skip_missing"}
	entryKeys  = append([]string{"url", "path", "name"}, layoutKeys...)
)

// loadConfig reads a file, and reports all its errors, each as FILE:LINE: and a cause. With an error the config has
// only the owner, as far as that can be told.
func loadConfig(path string) (*config, error) {
	absolute, err := filepath.Abs(path)
	c := &config{owner: absolute}
	if err != nil {
		return c, err
	}
	file, err := os.Open(path)
	if err != nil {
		return c, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxConfigSize+1))
	if err != nil {
		return c, err
	}
	if len(text) > maxConfigSize {
		return c, fmt.Errorf("%s is over the limit of %d MiB", path, maxConfigSize>>20)
	}
	d := &document{file: path, dir: filepath.Dir(absolute)}
	if root := d.parse(text); root != nil {
		d.config(root, c)
	} else {
		// The line with the owner may still be sound.
		var line document
		if root := line.parse(ownerLine.Find(textfile.Decode(text))); root != nil {
			line.config(root, c)
		}
	}
	if err := d.err(); err != nil {
		return &config{owner: c.owner}, err
	}
	return c, nil
}

var ownerLine = regexp.MustCompile(`(?m)^owner:.*`)

func (d *document) config(root *yaml.Node, c *config) {
	fields := d.mapping(root, "the file", []string{"repos", "discover", "defaults", "owner"})
	if owner := d.text(fields["owner"], "owner"); owner != "" {
		c.owner = owner
	}
	defaults := entry{owner: c.owner}
	if node := fields["defaults"]; node != nil {
		d.layout(d.mapping(node, "defaults", layoutKeys), &defaults)
	}
	// A file that was cut short must not remove every repo.
	repos, discover := fields["repos"], fields["discover"]
	switch {
	case discover != nil && discover.Kind != yaml.SequenceNode:
		d.fail(discover, `"discover" must be a list, with "- " before each entry; to remove them all, write "discover: []"`)
	case discover != nil:
		c.rules = d.rules(discover, defaults)
	}
	switch {
	case repos != nil && repos.Kind == yaml.SequenceNode:
		d.entries(repos, defaults, c)
	case len(d.errs) == 0 && (repos != nil || discover == nil):
		d.fail(cmp.Or(repos, root), `the file needs a list "repos" or "discover"; to remove all repos, write "repos: []"`)
	}
}

func (d *document) entries(list *yaml.Node, defaults entry, c *config) {
	var hosts []codehost.Host
	for _, r := range c.rules {
		hosts = append(hosts, r.source.Host)
	}
	lines := map[string]int{}
	for _, node := range list.Content {
		e := d.entry(node, defaults)
		if line, taken := lines[e.name]; taken && e.name != "" {
			d.fail(node, "the repo at line %d is named %q too; give one of them another name", line, e.name)
		}
		lines[e.name] = node.Line
		e.setLink(codehost.ParseRemote(e.location).Path, codehost.TemplateFor(e.location, hosts...))
		c.entries = append(c.entries, e)
	}
}

func (d *document) entry(node *yaml.Node, e entry) *entry {
	before := len(d.errs)
	fields := d.mapping(node, "a repo", entryKeys)
	address := d.text(fields["url"], "url")
	path := d.text(fields["path"], "path")
	switch {
	case address != "" && path != "":
		d.fail(node, "a repo has a url or a path, not both")
	case path != "" && strings.Contains(path, "://"):
		d.fail(fields["path"], "%q is a url, not a path", source.Redact(path))
	case path != "":
		e.location = d.path(fields["path"], path)
	case address != "":
		d.check(fields["url"], source.CheckURL(address))
		e.location = address
		if !source.IsURL(address) {
			e.location = d.path(fields["url"], address)
		}
	case len(d.errs) == before:
		d.fail(node, "a repo needs a url or a path")
	}
	if e.name = d.text(fields["name"], "name"); e.name != "" {
		d.check(fields["name"], checkName(e.name))
	} else if e.location != "" && len(d.errs) == before {
		e.name = source.DefaultName(e.location)
		d.check(node, checkName(e.name))
	}
	d.layout(fields, &e)
	return &e
}

func checkName(name string) error {
	if name == "" || strings.ContainsAny(name, "@:") || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%q cannot name a repo; give a name without @, colons or control characters", name)
	}
	return nil
}

// layout reads the fields that may also be set under "defaults".
func (d *document) layout(fields map[string]*yaml.Node, e *entry) {
	if node := fields["branches"]; node != nil {
		e.branches = d.patterns(node, "branches")
	}
	if node := fields["tags"]; node != nil {
		e.tags = d.patterns(node, "tags")
	}
	if node := fields["prefix"]; node != nil {
		e.options.Prefix = d.text(node, "prefix")
		_, err := source.CleanPrefix(e.options.Prefix)
		d.check(node, err)
	}
	if node := fields["overlays"]; node != nil {
		e.options.Overlays = d.overlays(node)
	}
	if node := fields["exclude"]; node != nil {
		e.options.Excludes = nil
		for _, item := range d.items(node) {
			pattern := d.text(item, "an item of exclude")
			d.check(item, source.CheckExclude(pattern))
			e.options.Excludes = append(e.options.Excludes, pattern)
		}
	}
	if node := fields["history"]; node != nil && node.Decode(&e.options.History) != nil {
		d.fail(node, "history must be true or false")
	}
	if node := fields["skip_missing"]; node != nil && node.Decode(&e.options.SkipMissing) != nil {
		d.fail(node, "skip_missing must be true or false")
	}
	if node := fields["link"]; node != nil {
		e.link = d.text(node, "link")
		e.hasLink = true
		d.check(node, checkLink(e.link))
	}
}

func (d *document) patterns(node *yaml.Node, what string) (patterns []query.Pattern) {
	for _, item := range d.items(node) {
		pattern, err := query.CompileRepoPattern(d.text(item, "an item of "+what))
		d.check(item, err)
		patterns = append(patterns, pattern)
	}
	return patterns
}

func (d *document) overlays(node *yaml.Node) (overlays []source.Overlay) {
	for _, item := range d.items(node) {
		if item.Kind != yaml.ScalarNode {
			d.fail(item, "an overlay is PREFIX=DIR, such as gen=build")
			continue
		}
		overlay, err := source.ParseOverlay(d.text(item, "an overlay"))
		if err == nil {
			_, err = source.CleanPrefix(overlay.Prefix)
		}
		d.check(item, err)
		overlay.Dir = d.path(item, overlay.Dir)
		overlays = append(overlays, overlay)
	}
	return overlays
}

// path makes a path absolute: from the home directory after ~/, else from the file's own.
func (d *document) path(node *yaml.Node, path string) string {
	if below, found := strings.CutPrefix(path, "~/"); found {
		home, err := os.UserHomeDir()
		d.check(node, err)
		return filepath.Join(home, below)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(d.dir, path)
}

var placeholder = regexp.MustCompile(`\{[^}]*\}`)

func checkLink(link string) error {
	if link == "" {
		return nil
	}
	for _, found := range placeholder.FindAllString(link, -1) {
		if !slices.Contains([]string{"{revision}", "{path}", "{line}", "{repo}"}, found) {
			return fmt.Errorf("a link can hold {repo}, {revision}, {path} and {line}, but not %s", found)
		}
	}
	address, err := url.Parse(placeholder.ReplaceAllString(link, "0"))
	switch {
	case err != nil || address.Scheme != "https" && address.Scheme != "http":
		return errors.New("a link must be an address that starts with https:// or http://")
	case address.User != nil:
		return errors.New("a link is shown to every user, so it cannot hold credentials")
	}
	return nil
}

func (c *config) byName() map[string]*entry {
	entries := make(map[string]*entry, len(c.entries))
	for _, e := range c.entries {
		entries[e.name] = e
	}
	return entries
}
