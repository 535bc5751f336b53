package main

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
)

func TestEscapeQuery(t *testing.T) {
	for line, want := range map[string]string{
		"search -O2":                             "search -- -O2",
		"search ->getType() --limit 3 -is:test":  "search --limit 3 -- ->getType() -is:test",
		"--store s count -F -Foo":                "count --store s -F -- -Foo",
		"search --filter -path:test -C 2 -C3 -1": "search --filter -path:test -C 2 -C3 -- -1",
		"search -g":                              "search -- -g",
		"search a --json -- --b -F":              "search --json -- a --b -F",
		"search -h":                              "search -h --",
		"search a --limit":                       "search --limit",
		"diff a b -path:test":                    "diff -- a b -path:test",
		"def -fno-plt --repo a":                  "def --repo a -- -fno-plt",
		"refs -enable-misched -C 2":              "refs -C 2 -- -enable-misched",
		"patch - -repo:a":                        "patch -- - -repo:a",
		"cat -x":                                 "cat -x",
	} {
		if got := strings.Join(cliargs.EscapeQuery(newRoot(), strings.Fields(line)), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
