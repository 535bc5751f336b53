package mcp

import (
	"cmp"
	"context"

	"github.com/tine-search/tine/internal/api"
)

// A model reads every hit that it is sent, so its pages are smaller than those of the HTTP API.
const (
	defaultFiles = 20
	defaultLines = 5
	// defaultTreeEntries is for calls, includes, outlines and the summary of a diff, whose entries take one row each.
	defaultTreeEntries = 200
)

// docOverrides describe the parameters whose defaults differ from those of the routes.
var docOverrides = map[string]string{
	"max_bytes": "The maximum size of the result in bytes: 12000 by default, from 2000 to 100000.",
	"limit":     "Entries in a page: by default 20 files, 50 commits, or 200 calls, includes, outlined symbols or counted files. Other lists are whole unless very long.",
	"lines":     "Matching lines for each file: 5 by default.",
	"to":        "The last line. By default the end of the file, but read_file reads 200 lines, and link leads to one.",
}

type offsetArgument struct {
	Offset int `query:"offset" json:"offset,omitempty" doc:"Rows to skip, to continue a truncated result."`
}

type budgetArgument struct {
	MaxBytes int `query:"max_bytes" json:"max_bytes,omitempty"`
}

type (
	searchArguments struct {
		api.SearchRequest
		offsetArgument
	}
	referencesArguments struct {
		api.ReferencesRequest
		offsetArgument
	}
	diffArguments struct {
		api.DiffRequest
		offsetArgument
	}
	countArguments struct {
		api.CountRequest
		offsetArgument
		budgetArgument
	}
	definitionArguments struct {
		api.DefinitionRequest
		offsetArgument
		budgetArgument
	}
	hierarchyArguments struct {
		api.HierarchyRequest
		offsetArgument
		budgetArgument
	}
	callsArguments struct {
		api.CallsRequest
		offsetArgument
		budgetArgument
	}
	includesArguments struct {
		api.IncludesRequest
		offsetArgument
		budgetArgument
	}
	outlineArguments struct {
		api.OutlineRequest
		offsetArgument
		budgetArgument
	}
	resolutionArguments struct {
		api.ResolutionRequest
		offsetArgument
		budgetArgument
	}
	compareArguments struct {
		api.CompareRequest
		offsetArgument
		budgetArgument
	}
	reposArguments struct {
		api.ReposRequest
		offsetArgument
		budgetArgument
	}
)

const (
	searchDescription = `Find the lines that match a query, in all repos, best files first. ` +
		`A term is text exactly as typed (getNode( or isa<PHINode>), "text with spaces", or an /RE2 expression/; ` +
		`it is case-sensitive if it has a capital. Terms are combined per file: a b, a OR b, NOT a. ` +
		`Filters: repo:NAME or repo:glob*, path:part or path:*.td, lang:c++, is:generated, is:test ` +
		`(a leading minus negates one), case:yes, word:yes, in:code, in:comment, in:string, def:NAME, ref:NAME, ` +
		`and notin:REPO for the lines that are not in that repo.`
	countDescription = `Count exactly the files and lines that match a query in each repo, zeros included. ` +
		`The query is as for search.`
	referencesDescription = `Find the uses of a symbol in code, without comments and strings, definitions first. ` +
		`Each use is marked as a call, a write or a read. ` +
		`A location, or a name with a parameter list, selects one overload.` + symbolHelp + spellingHelp
	definitionDescription = `Find where a symbol is defined and declared, best first, ` +
		`with its whole signature and the lines that it spans. A location gives the overload that is used there.` +
		symbolHelp + spellingHelp
	hierarchyDescription = `List a class's bases and derived classes, ` +
		`or what a method overrides and is overridden by.` + symbolHelp
	callsDescription = `List the functions that call a C or C++ function (direction in), or that it calls (out), ` +
		`as an indented tree with the lines and columns of the calls. ` +
		`The callers of an override include those of the method that it overrides, marked via.` + symbolHelp
	includesDescription = `List the files that include a C or C++ file (direction in), or that it includes (out), ` +
		`as an indented tree with the line of each #include.`
	outlineDescription = `List what a file defines and declares, in order, with signatures and the lines that each spans. ` +
		`Give from and to for a part of a long file.`
	resolutionDescription = `Measure, in a sample of each repo's C and C++ files, the share of names that are only ` +
		`guessed or not resolved, with the reasons and the headers that are missing.`
	compareDescription = `Group the repos by their text of one definition (symbol) or file (path). ` +
		`Shows the repos that lack it, each variant's diff against the most common one, ` +
		`and the most common text of a definition.`
	diffDescription = `Show what a repo changes against a base repo, as unified diffs. ` +
		`For an overview, set view to stat or symbols. ` +
		`Narrow it with a filter such as path:clang/lib/Driver.`
	readFileDescription = `Read numbered lines of a file in one repo. ` +
		`Only those lines are fetched, however large the file.`
	reposDescription = `List the repos that can be searched, with their revisions.`

	symbolHelp = ` Give symbol as a name, qualified as far as you like (MVT::v32i1), ` +
		`or as a location, [REPO:]PATH:LINE[:COLUMN].`
	spellingHelp = ` It may also be an intrinsic (llvm.memcpy.p0.p0.i64), an MLIR operation (arith.addi), ` +
		`an option (-fno-plt), a pass, diag::NAME or a mangled name.`
)

func (s *server) addTools() {
	addTool(s, "search", searchDescription, s.search, "q")
	addTool(s, "count", countDescription, s.count, "q")
	addTool(s, "references", referencesDescription, s.references)
	addTool(s, "definition", definitionDescription, s.definition)
	addTool(s, "hierarchy", hierarchyDescription, s.hierarchy)
	addTool(s, "calls", callsDescription, s.calls)
	addTool(s, "includes", includesDescription, s.includes, "repo", "path")
	addTool(s, "outline", outlineDescription, s.outline, "repo", "path")
	addTool(s, "resolution", resolutionDescription, s.resolution)
	addTool(s, "record", recordDescription, s.record)
	addTool(s, "diagnostic", diagnosticDescription, s.diagnostic, "text")
	addTool(s, "compare", compareDescription, s.compare)
	addTool(s, "diff", diffDescription, s.diff, "repo")
	addTool(s, "base", baseDescription, s.base, "repo")
	addTool(s, "patch", patchDescription, s.patch)
	addTool(s, "port", portDescription, s.port, "repo", "onto")
	addTool(s, "rebase", rebaseDescription, s.rebase, "repo", "onto")
	addTool(s, "log", logDescription, s.log)
	addTool(s, "blame", blameDescription, s.blame, "repo", "path")
	addTool(s, "commit", commitDescription, s.commit, "commit")
	addTool(s, "read_file", readFileDescription, s.readFile, "repo", "path")
	addTool(s, "link", linkDescription, s.link, "repo")
	addTool(s, "list_repos", reposDescription, s.listRepos)
}

func (s *server) search(ctx context.Context, args *searchArguments) (string, error) {
	maxBytes := applyPagingDefaults(&args.Paging)
	return callAndFormat(ctx, s.service.Search, &args.SearchRequest, formatPage, args.Offset, maxBytes)
}

func (s *server) count(ctx context.Context, args *countArguments) (string, error) {
	return callAndFormat(ctx, s.service.Count, &args.CountRequest, formatCounts, args.Offset, args.MaxBytes)
}

func (s *server) references(ctx context.Context, args *referencesArguments) (string, error) {
	maxBytes := applyPagingDefaults(&args.Paging)
	return callAndFormat(ctx, s.service.References, &args.ReferencesRequest, formatPage, args.Offset, maxBytes)
}

func (s *server) definition(ctx context.Context, args *definitionArguments) (string, error) {
	request := &args.DefinitionRequest
	return callAndFormat(ctx, s.service.Definition, request, formatDefinitions, args.Offset, args.MaxBytes)
}

func (s *server) hierarchy(ctx context.Context, args *hierarchyArguments) (string, error) {
	return callAndFormat(ctx, s.service.Hierarchy, &args.HierarchyRequest, formatHierarchy, args.Offset, args.MaxBytes)
}

func (s *server) calls(ctx context.Context, args *callsArguments) (string, error) {
	args.Limit = cmp.Or(args.Limit, defaultTreeEntries)
	format := func(calls *api.Calls) *output { return formatCalls(calls, &args.CallsRequest) }
	return callAndFormat(ctx, s.service.Calls, &args.CallsRequest, format, args.Offset, args.MaxBytes)
}

func (s *server) includes(ctx context.Context, args *includesArguments) (string, error) {
	args.Limit = cmp.Or(args.Limit, defaultTreeEntries)
	format := func(includes *api.Includes) *output { return formatIncludes(includes, &args.IncludesRequest) }
	return callAndFormat(ctx, s.service.Includes, &args.IncludesRequest, format, args.Offset, args.MaxBytes)
}

func (s *server) outline(ctx context.Context, args *outlineArguments) (string, error) {
	args.Limit = cmp.Or(args.Limit, defaultTreeEntries)
	return callAndFormat(ctx, s.service.Outline, &args.OutlineRequest, formatOutline, args.Offset, args.MaxBytes)
}

func (s *server) resolution(ctx context.Context, args *resolutionArguments) (string, error) {
	request := &args.ResolutionRequest
	return callAndFormat(ctx, s.service.Resolution, request, formatResolution, args.Offset, args.MaxBytes)
}

func (s *server) compare(ctx context.Context, args *compareArguments) (string, error) {
	args.NoText = args.NoText || args.Symbol == ""
	format := func(comparison *api.Comparison) *output { return formatComparison(comparison, !args.NoText) }
	return callAndFormat(ctx, s.service.Compare, &args.CompareRequest, format, args.Offset, args.MaxBytes)
}

func (s *server) diff(ctx context.Context, args *diffArguments) (string, error) {
	if args.View == api.ViewStat || args.View == api.ViewSymbols {
		args.Limit = cmp.Or(args.Limit, defaultTreeEntries)
		return callAndFormat(ctx, s.service.Diff, &args.DiffRequest, formatDiffSummary, args.Offset, args.MaxBytes)
	}
	args.Limit = cmp.Or(args.Limit, defaultFiles)
	format := func(diff *api.Diff) *output { return formatDiff(diff, args.Base == "") }
	return callAndFormat(ctx, s.service.Diff, &args.DiffRequest, format, args.Offset, args.MaxBytes)
}

func (s *server) listRepos(ctx context.Context, args *reposArguments) (string, error) {
	return callAndFormat(ctx, s.service.Repos, &args.ReposRequest, formatRepos, args.Offset, args.MaxBytes)
}

// applyPagingDefaults sets the tools' page size, and returns the max_bytes that the caller gave.
func applyPagingDefaults(paging *api.Paging) (maxBytes int) {
	paging.Limit = cmp.Or(paging.Limit, defaultFiles)
	paging.Lines = cmp.Or(paging.Lines, defaultLines)
	// Fetch the same page whatever the budget, so that an offset into it stays valid. The budget applies to the output.
	maxBytes = paging.MaxBytes
	paging.MaxBytes = maxBudget
	return maxBytes
}

// callAndFormat calls the service, and returns the formatted rows from offset that fit in maxBytes.
func callAndFormat[Request api.Request, Response any](
	ctx context.Context, call func(context.Context, Request) (*Response, error), request Request,
	format func(*Response) *output, offset, maxBytes int,
) (string, error) {
	budget, err := budgetOf(maxBytes)
	if err != nil {
		return "", err
	}
	response, err := call(ctx, request)
	if err != nil {
		return "", err
	}
	return format(response).render(offset, budget), nil
}
