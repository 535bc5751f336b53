package mcp

import (
	"cmp"
	"context"

	"github.com/tine-search/tine/internal/api"
)

// A model reads every hit that it is sent, so its pages are smaller than a program's.
const defaultFiles, defaultLines = 20, 5

// ownMeanings describe the parameters whose defaults differ from those of the routes.
var ownMeanings = map[string]string{
	"max_bytes": "The most bytes to answer with: 12000 by default, from 2000 to 100000.",
	"limit":     "Files in a page: 20 by default.",
	"lines":     "Matching lines for each file: 5 by default.",
	"to":        "The last line. By default 200 lines are read.",
}

type window struct {
	Offset int `query:"offset" json:"offset,omitempty" doc:"Rows to skip, to go on after an answer that was cut."`
}

type budget struct {
	MaxBytes int `query:"max_bytes" json:"max_bytes,omitempty"`
}

type (
	searchArguments struct {
		api.SearchRequest
		window
	}
	referencesArguments struct {
		api.ReferencesRequest
		window
	}
	diffArguments struct {
		api.DiffRequest
		window
	}
	countArguments struct {
		api.CountRequest
		window
		budget
	}
	definitionArguments struct {
		api.DefinitionRequest
		window
		budget
	}
	hierarchyArguments struct {
		api.HierarchyRequest
		window
		budget
	}
	compareArguments struct {
		api.CompareRequest
		window
		budget
	}
	reposArguments struct {
		api.ReposRequest
		window
		budget
	}
)

const searchDescription = `Find the lines that match a query, in all repos, best files first. ` +
	`A term is text exactly as typed (getNode( or isa<PHINode>), "text with spaces", or an /RE2 expression/; ` +
	`it is case-sensitive if it has a capital. Terms are combined per file: a b, a OR b, NOT a. ` +
	`Filters: repo:NAME or repo:glob*, path:part or path:*.td, lang:c++, is:generated, is:test (a leading minus negates one), ` +
	`case:yes, word:yes, in:code, in:comment, in:string, def:NAME, ref:NAME, and notin:REPO for the lines added against that repo.`

const subjectDescription = ` Give symbol as a name, qualified as far as you like (MVT::v32i1), or as a place, [REPO:]PATH:LINE[:COLUMN].`

func (s *server) addTools() {
	addTool(s, "search", searchDescription, func(ctx context.Context, a *searchArguments) (string, error) {
		return answer(ctx, s.service.Search, &a.SearchRequest, a.window, shrink(&a.Paging), pageText)
	}, "q")
	addTool(s, "count", "Count exactly the files and lines that match a query in each repo, zeros included. The query is as for search.",
		func(ctx context.Context, a *countArguments) (string, error) {
			return answer(ctx, s.service.Count, &a.CountRequest, a.window, a.MaxBytes, countText)
		}, "q")
	addTool(s, "references", "Find the uses of a symbol in code, without comments and strings, definitions first."+subjectDescription,
		func(ctx context.Context, a *referencesArguments) (string, error) {
			return answer(ctx, s.service.References, &a.ReferencesRequest, a.window, shrink(&a.Paging), pageText)
		})
	addTool(s, "definition", "Find where a symbol is defined and declared, best first, with the lines that it spans."+subjectDescription,
		func(ctx context.Context, a *definitionArguments) (string, error) {
			return answer(ctx, s.service.Definition, &a.DefinitionRequest, a.window, a.MaxBytes, definitionText)
		})
	addTool(s, "hierarchy", "List a class's bases and derived classes, or what a method overrides and is overridden by."+subjectDescription,
		func(ctx context.Context, a *hierarchyArguments) (string, error) {
			return answer(ctx, s.service.Hierarchy, &a.HierarchyRequest, a.window, a.MaxBytes, hierarchyText)
		})
	addTool(s, "compare", "Group the repos by their text of one definition (symbol) or file (path). "+
		"Shows the repos that lack it, each variant's diff against the commonest, and the commonest text of a definition.",
		func(ctx context.Context, a *compareArguments) (string, error) {
			return answer(ctx, s.service.Compare, &a.CompareRequest, a.window, a.MaxBytes, func(c *api.Comparison) (*text, api.Coverage, string) {
				return compareText(c, a.Symbol != ""), c.Coverage, ""
			})
		})
	addTool(s, "diff", "Show what a repo changes against a base repo, as unified diffs. Narrow it with a filter such as path:clang/lib/Driver.",
		func(ctx context.Context, a *diffArguments) (string, error) {
			a.Limit = cmp.Or(a.Limit, defaultFiles)
			return answer(ctx, s.service.Diff, &a.DiffRequest, a.window, a.MaxBytes, diffText)
		}, "base", "repo")
	addTool(s, "read_file", "Read numbered lines of a file in one repo. Only those lines are fetched, however large the file.",
		s.readFile, "repo", "path")
	addTool(s, "list_repos", "List the repos that can be searched, with their revisions.",
		func(ctx context.Context, a *reposArguments) (string, error) {
			return answer(ctx, s.service.Repos, &a.ReposRequest, a.window, a.MaxBytes, reposText)
		})
}

// shrink gives a page a model's defaults, and returns the budget that was asked for.
func shrink(paging *api.Paging) (maxBytes int) {
	paging.Limit, paging.Lines = cmp.Or(paging.Limit, defaultFiles), cmp.Or(paging.Lines, defaultLines)
	// The window keeps to the budget. The page stays the same under any, so that offsets into it hold.
	maxBytes = paging.MaxBytes
	paging.MaxBytes = mostBudget
	return maxBytes
}

// answer asks a question, and shows the window of its text that fits. Show also returns the next page's cursor.
func answer[Q, A any](ctx context.Context, ask func(context.Context, *Q) (*A, error), question *Q, from window, maxBytes int,
	show func(*A) (*text, api.Coverage, string),
) (string, error) {
	budget, err := budgetOf(maxBytes)
	if err != nil {
		return "", err
	}
	result, err := ask(ctx, question)
	if err != nil {
		return "", err
	}
	rows, coverage, next := show(result)
	return rows.window(from.Offset, budget, coverage, next), nil
}
