package codehost

import (
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestLinksOfEachKindOfHost(t *testing.T) {
	for template, want := range map[string][8]string{
		GitHub.Template("https://h/o/r"): {
			"https://h/o/r/blob/c0/d/a%20%23%2B.c", "https://h/o/r/blob/c0/a.c#L3", "https://h/o/r/blob/c0/a.c#L3-L5",
			"https://h/o/r/blob/c0/a.rst?plain=1#L3", "https://h/o/r/tree/c0", "https://h/o/r/commits/c0/d",
			"https://h/o/r/blame/c0/a.c", "https://h/o/r/commit/c1",
		},
		GitLab.Template("https://h/o/r"): {
			"https://h/o/r/-/blob/c0/d/a%20%23%2B.c", "https://h/o/r/-/blob/c0/a.c#L3", "https://h/o/r/-/blob/c0/a.c#L3-5",
			"https://h/o/r/-/blob/c0/a.rst?plain=1#L3", "https://h/o/r/-/tree/c0", "https://h/o/r/-/commits/c0/d",
			"https://h/o/r/-/blame/c0/a.c", "https://h/o/r/-/commit/c1",
		},
		Gitea.Template("https://h/o/r"): {
			"https://h/o/r/src/commit/c0/d/a%20%23%2B.c", "https://h/o/r/src/commit/c0/a.c#L3",
			"https://h/o/r/src/commit/c0/a.c#L3-L5", "https://h/o/r/src/commit/c0/a.rst?display=source#L3",
			"https://h/o/r/src/commit/c0", "https://h/o/r/commits/commit/c0/d", "https://h/o/r/blame/commit/c0/a.c",
			"https://h/o/r/commit/c1",
		},
		"https://h/?f={path}&l={line}": {
			"https://h/?f=d/a%20%23%2B.c&l=1", "https://h/?f=a.c&l=3", "https://h/?f=a.c&l=3", "https://h/?f=a.rst&l=3",
		},
		"": {},
	} {
		l := LinksOf(api.Repo{Link: template, Revision: "c0"})
		got := [8]string{
			l.File("d/a #+.c", 0, 0), l.File("a.c", 3, 3), l.File("a.c", 3, 5), l.File("a.rst", 3, 0),
			l.Directory(""), l.Log("d"), l.Blame("a.c"), l.Commit("c1"),
		}
		if got != want {
			t.Errorf("%s:\n got %q\nwant %q", template, got, want)
		}
	}
}

func TestOnlyWhatTheHostHasIsLinked(t *testing.T) {
	repo := api.Repo{
		Link: GitHub.Template("h"), Revision: "c0", LinkRoot: "top/llvm/", Unlinked: []string{"top/llvm/gen/"},
	}
	l := LinksOf(repo)
	repo.Revision = ""
	for i, c := range [][2]string{
		{l.File("top/llvm/{line}.c", 2, 0), "h/blob/c0/%7Bline%7D.c#L2"},
		{l.File("top/llvm/general.c", 0, 0), "h/blob/c0/general.c"},
		{l.File("top/llvm/gen/a.inc", 1, 2), ""},
		{l.File("other/a.c", 1, 2), ""},
		{l.Directory("top"), "h/tree/c0"},
		{l.Directory("top/llvm"), "h/tree/c0"},
		{l.Directory("top/llvm/gen"), ""},
		{LinksOf(repo).File("top/llvm/a.c", 0, 0), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %q, want %q", i, c[0], c[1])
		}
	}
}

func TestTemplateFor(t *testing.T) {
	own := Host{GitLab, "https://lab.invalid:8443/git"}
	for remote, want := range map[string]string{
		"https://bot:s3cret@GitHub.com/o/r.git/": GitHub.Template("https://github.com/o/r"),
		"git@codeberg.org:o/r.git":               Gitea.Template("https://codeberg.org/o/r"),
		"https://lab.invalid:8443/git/g/s/r.git": GitLab.Template(own.URL + "/g/s/r"),
		"ssh://git@lab.invalid:2222/g/r":         GitLab.Template(own.URL + "/g/r"),
		"https://lab.invalid/git/g/r":            "",
		"https://lab.invalid:8443/other/r":       "",
		"https://github.com.invalid/o/r":         "",
		"/src/github.com/o/r":                    "",
		"file:///github.com/o/r":                 "",
	} {
		if got := TemplateFor(remote, own); got != want {
			t.Errorf("%s: got %q, want %q", remote, got, want)
		}
	}
}
