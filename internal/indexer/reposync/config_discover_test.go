package reposync

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestWaysToNameASource(t *testing.T) {
	for keys, want := range map[string]string{
		"github: https://github.com, org: llvm":                             "https://github.com/llvm",
		"github: https://API.github.com/, org: https://github.com/llvm/":    "https://github.com/llvm",
		"github: https://h/api/v3, forks_of: 'git@h:llvm/llvm-project.git'": "the forks of https://h/llvm/llvm-project",
		"gitlab: https://h/lab/api/v4/, org: https://h/lab/cpu/tools":       "https://h/lab/cpu/tools",
		"gitea: 'http://h:3000', org: 2024":                                 "http://h:3000/2024",
	} {
		c, _, err := load(t, "discover: [{"+keys+"}]")
		if err != nil || c.rules[0].source.String() != want {
			t.Errorf("%s: got %+v, %v", keys, c.rules, err)
		}
	}
}

func TestDefaultsApplyToDiscoveredRepos(t *testing.T) {
	c, dir, err := load(t, "defaults: {prefix: llvm, history: true}\n"+
		"discover: [{gitea: 'https://h', org: a, token_file: t, history: false}]")
	must(t, err)
	r := c.rules[0]
	if r.template.options.Prefix != "llvm" || r.template.options.History || r.source.TokenFile != dir+"/t" {
		t.Errorf("got %+v", r)
	}
}

func TestIncludeAndSkip(t *testing.T) {
	names := []string{"acme/llvm", "acme/llvm-old", "acme/cpu/llvm", "private/acme/llvm-x", "private/acme/pay"}
	for keys, want := range map[string]string{
		"":                                    "acme/llvm acme/llvm-old acme/cpu/llvm",
		"include: llvm":                       "acme/llvm acme/cpu/llvm",
		"include: '/-[ox]/'":                  "acme/llvm-old",
		"include: 'cpu/*'":                    "acme/cpu/llvm",
		"skip: ['acme/cpu/*', '*-old']":       "acme/llvm",
		"include: 'private/*'":                "private/acme/llvm-x private/acme/pay",
		"include: 'private/acme/llvm*'":       "private/acme/llvm-x",
		withPrivate + ", skip: 'llvm*'":       "private/acme/pay",
		withPrivate + ", skip: 'private/*-*'": "acme/llvm acme/llvm-old acme/cpu/llvm private/acme/pay",
		"include: ['*/pay', '/private|pay/']": "",
	} {
		c, _, err := load(t, "discover: [{gitlab: 'https://h', org: acme, token_file: t, "+keys+"}]")
		must(t, err)
		var got []string
		for _, name := range names {
			if c.rules[0].classify(repositoryOf(name)) == selected {
				got = append(got, name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", keys, got)
		}
	}
}

func TestErrorsUnderDiscoverHaveTheirLines(t *testing.T) {
	const host = "discover:\n  - github: https://h\n"
	const start = host + "    org: a\n"
	for text, want := range map[string]string{
		"discover:\n":                                 `:1: "discover" must be a list`,
		"discover:\n  github: https://h\n":            `:2: "discover" must be a list`,
		"discover:\n  - org: a\n":                     ":2: an entry of discover needs github, gitlab or gitea",
		"discover:\n  - gitea: h\n":                   ":2: gitea needs the host's URL",
		"discover:\n  - gitea: http://s3cret@h\n":     ":2: a host's URL cannot have credentials",
		"discover:\n  - github: https://h/a\n":        ":2: give only the host",
		host:                                          ":2: an entry of discover needs org or forks_of",
		host + "    org: a/b\n":                       ":3: org must be",
		host + "    org: ..\n":                        ":3: org must be",
		host + "    forks_of: a\n":                    ":3: forks_of must be",
		start + "    forks_of: a/b\n":                 ":2: an entry of discover has org or forks_of, not both",
		start + "    gitea: https://h\n":              ":2: an entry of discover has one of",
		start + "    token: s3cret\n":                 `:4: an entry of discover has no key "token"`,
		start + "    token_file:\n":                   ":4: token_file needs the path",
		start + "    include: []\n":                   ":4: include needs a pattern",
		start + "    include: private/*\n":            ":4: private repositories cannot be listed without a token_file",
		start + "    skip: /(/\n":                     ":4: ",
		start + "  - {github: 'https://h', org: A}\n": ":4: the entry at line 2 discovers the same",
	} {
		_, _, err := load(t, text)
		if err == nil || !strings.Contains(err.Error(), "tine.yaml"+want) ||
			strings.Contains(err.Error(), "s3cret") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestTheManualsSyncFilesAreValid(t *testing.T) {
	page, err := os.ReadFile("../../../docs/code-hosts.md")
	must(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no sync file")
	}
	for _, block := range blocks {
		if c, _, err := load(t, block[1]); err != nil || len(c.rules) == 0 {
			t.Errorf("%s: %v", block[1], err)
		}
	}
}
