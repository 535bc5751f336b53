// Package api holds the questions that a router answers and the JSON of its answers.
// The HTTP routes, the MCP tools, the web pages and the command line all share them.
package api

import "context"

// A Service answers questions about the repos that the context's scope allows. Its errors are *Error.
type Service interface {
	// Resolve returns the number of the generation that a request would be answered from.
	Resolve(ctx context.Context, at At) (uint64, error)

	Search(ctx context.Context, request *SearchRequest) (*Page, error)
	// StreamSearch gives every hit to emit, a long entry in several parts, and returns the page without its files.
	StreamSearch(ctx context.Context, request *SearchRequest, emit func(*File) error) (*Page, error)
	Count(ctx context.Context, request *CountRequest) (*Counts, error)

	References(ctx context.Context, request *ReferencesRequest) (*Page, error)
	// StreamReferences is to References what StreamSearch is to Search.
	StreamReferences(ctx context.Context, request *ReferencesRequest, emit func(*File) error) (*Page, error)
	Definition(ctx context.Context, request *DefinitionRequest) (*Symbols, error)
	Hierarchy(ctx context.Context, request *HierarchyRequest) (*Hierarchy, error)
	Outline(ctx context.Context, request *OutlineRequest) (*Symbols, error)
	Suggest(ctx context.Context, request *SuggestRequest) (*Suggestions, error)

	Compare(ctx context.Context, request *CompareRequest) (*Comparison, error)
	Diff(ctx context.Context, request *DiffRequest) (*Diff, error)

	File(ctx context.Context, request *FileRequest) (*Content, error)
	Versions(ctx context.Context, request *VersionsRequest) (*Versions, error)
	Tree(ctx context.Context, request *TreeRequest) (*Tree, error)
	Repos(ctx context.Context, at At) (*Repos, error)
	Skipped(ctx context.Context, request *SkippedRequest) (*Skipped, error)
	Status(ctx context.Context) (*Status, error)
}

// At picks the generation to answer from. Zero means the newest that is ready.
type At struct {
	Generation    uint64 `query:"generation" json:"generation,omitempty" doc:"Answer from exactly this generation."`
	MinGeneration uint64 `query:"min_generation" json:"min_generation,omitempty" doc:"Answer from this generation or a later one."`
}

// Pinned returns the At that a request embeds.
func (a At) Pinned() At { return a }

// A Scope says whether the caller may see a repo, by name.
type Scope func(repo string) bool

type scopeKey struct{}

// WithScope limits all that is asked under the context to some repos.
func WithScope(ctx context.Context, scope Scope) context.Context {
	return context.WithValue(ctx, scopeKey{}, scope)
}

// ScopeOf returns the context's scope, or nil if it may see every repo.
func ScopeOf(ctx context.Context) Scope {
	scope, _ := ctx.Value(scopeKey{}).(Scope)
	return scope
}
