package api

import "context"

// A Service serves requests about the repos that the context's scope allows. Its errors are *Error.
type Service interface {
	// Resolve returns the number of the generation that a request would be served from.
	Resolve(ctx context.Context, at At) (uint64, error)

	Search(ctx context.Context, request *SearchRequest) (*Page, error)
	// StreamSearch calls emit for every file that matches, and several times for a file with many lines.
	// A file is valid until emit returns. The page that it returns has no files.
	StreamSearch(ctx context.Context, request *SearchRequest, emit func(*File) error) (*Page, error)
	Count(ctx context.Context, request *CountRequest) (*Counts, error)

	References(ctx context.Context, request *ReferencesRequest) (*Page, error)
	// StreamReferences is to References what StreamSearch is to Search.
	StreamReferences(ctx context.Context, request *ReferencesRequest, emit func(*File) error) (*Page, error)
	Definition(ctx context.Context, request *DefinitionRequest) (*Symbols, error)
	Hierarchy(ctx context.Context, request *HierarchyRequest) (*Hierarchy, error)
	Calls(ctx context.Context, request *CallsRequest) (*Calls, error)
	Includes(ctx context.Context, request *IncludesRequest) (*Includes, error)
	Resolution(ctx context.Context, request *ResolutionRequest) (*Resolution, error)
	Outline(ctx context.Context, request *OutlineRequest) (*Symbols, error)
	Suggest(ctx context.Context, request *SuggestRequest) (*Suggestions, error)
	Record(ctx context.Context, request *RecordRequest) (*Records, error)
	Diagnostic(ctx context.Context, request *DiagnosticRequest) (*Diagnostics, error)
	Locate(ctx context.Context, request *LocateRequest) (*Places, error)

	Compare(ctx context.Context, request *CompareRequest) (*Comparison, error)
	Diff(ctx context.Context, request *DiffRequest) (*Diff, error)
	// StreamDiff calls emit for every changed file, and several times for a very long diff.
	// The page that it returns has no files.
	StreamDiff(ctx context.Context, request *DiffRequest, emit func(*FileDiff) error) (*Diff, error)
	Base(ctx context.Context, request *BaseRequest) (*Bases, error)
	// Patch, Port and Rebase can take long, and call ReportProgress.
	Patch(ctx context.Context, request *PatchRequest) (*PatchPresence, error)
	Port(ctx context.Context, request *PortRequest) (*Port, error)
	Rebase(ctx context.Context, request *RebaseRequest) (*Rebase, error)

	// Log, Blame and Commit need history, and can take long.
	Log(ctx context.Context, request *LogRequest) (*Log, error)
	Blame(ctx context.Context, request *BlameRequest) (*Blame, error)
	Commit(ctx context.Context, request *CommitRequest) (*CommitDetails, error)

	File(ctx context.Context, request *FileRequest) (*Content, error)
	Versions(ctx context.Context, request *VersionsRequest) (*Versions, error)
	// Counterpart has no route. It serves the pages.
	Counterpart(ctx context.Context, request *CounterpartRequest) (*Counterpart, error)
	Tree(ctx context.Context, request *TreeRequest) (*Tree, error)
	Repos(ctx context.Context, request *ReposRequest) (*Repos, error)
	Link(ctx context.Context, request *LinkRequest) (*Link, error)
	Skipped(ctx context.Context, request *SkippedRequest) (*Skipped, error)
	Status(ctx context.Context) (*Status, error)
}

// A Request is a pointer to a struct that embeds At and whose parameters have "query" tags.
type Request interface {
	GetAt() At
}

// A RequestPointer is the Request of the struct T, for generic code that allocates a T.
type RequestPointer[T any] interface {
	*T
	Request
}

// At selects the generation to answer from. The zero value means the newest that is ready.
type At struct {
	Generation    uint64 `query:"generation" json:"generation,omitempty" doc:"Answer from exactly this generation."`
	MinGeneration uint64 `query:"min_generation" json:"min_generation,omitempty" doc:"Answer from this generation or a later one."`
}

// GetAt returns the At that a request embeds.
func (a At) GetAt() At { return a }

// A Scope says whether the caller may see a repo, by name.
type Scope func(repo string) bool

type scopeKey struct{}

// WithScope limits every request made with the context to some repos.
func WithScope(ctx context.Context, scope Scope) context.Context {
	return context.WithValue(ctx, scopeKey{}, scope)
}

// ScopeOf returns the context's scope, or nil if it may see every repo.
func ScopeOf(ctx context.Context) Scope {
	scope, _ := ctx.Value(scopeKey{}).(Scope)
	return scope
}
