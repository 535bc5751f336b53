package mcp

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestALongSignatureIsNotCut(t *testing.T) {
	signature := "void wide(" + strings.Repeat("const Argument &argument, ", 100) + "int last)"
	found := &api.Symbols{Symbols: []api.Symbol{{Name: "wide", Line: 1, Text: "void wide(", Signature: signature}}}
	got := formatDefinitions(found).render(0, defaultBudget)
	if !strings.Contains(strings.ReplaceAll(got, "\n", ""), "1: "+signature) {
		t.Errorf("got %s", got)
	}
}

func TestALaterPageOfCallsGivesDepths(t *testing.T) {
	path := api.NewFilePath("a.c")
	calls := &api.Calls{Coverage: api.Coverage{Complete: true}, Next: "more", Symbols: []api.Call{{
		Symbol: api.Symbol{
			Name: "main", Kind: "function", FilePath: path, Line: 4, Depth: 2, Repos: []string{"r"},
			Confidence: api.ByName, Reason: "unknown type",
		},
		Sites:  []api.Site{{FilePath: path, Line: 5, Column: 3}},
		Parent: new(0),
	}}}
	const want = "callers:\nfunction main at a.c:4 [r] (depth 2)  «guess: unknown type»  calls at 5:3\n" +
		"[More follow. Repeat the call with offset=0 cursor=more]\n"
	if got := formatCalls(calls, &api.CallsRequest{Cursor: "second"}).render(0, defaultBudget); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
