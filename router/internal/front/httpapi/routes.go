package httpapi

import (
	"context"
	"net/http"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
)

// Streaming is the parameter that asks for a stream. Huma reads only exported types.
type Streaming struct {
	Stream bool `query:"stream" json:"stream,omitempty" doc:"Send every entry as a line of JSON, then a line with done, in place of a page."`
}

type searchRequest struct {
	api.SearchRequest
	Streaming
}

type referencesRequest struct {
	api.ReferencesRequest
	Streaming
}

type diffRequest struct {
	api.DiffRequest
	Streaming
}

// addRoutes registers every route under api.Prefix. The doc comment of package api says how to add one.
func (s *Server) addRoutes() {
	service := s.config.Service
	addJSONRoute(s, "count", "Count the files and lines that match a query, in each repo", service.Count)
	addJSONRoute(s, "definition", "Find where a symbol is defined and declared", service.Definition)
	addJSONRoute(s, "hierarchy", "List the bases, derived classes and overrides of a symbol", service.Hierarchy)
	addJSONRoute(s, "calls", "List the callers or the callees of a function", service.Calls)
	addJSONRoute(s, "includes", "List the files that include a file, or that it includes", service.Includes)
	addJSONRoute(s, "resolution", "Count how many C and C++ names resolve, in each repo", service.Resolution)
	addJSONRoute(s, "compare", "Group repos by their text of a definition or a file", service.Compare)
	addJSONRoute(s, "record", "Evaluate the fields of a TableGen record, in each repo", service.Record)
	addJSONRoute(s, "diagnostic", "Find the diagnostic that printed a message", service.Diagnostic)
	addJSONRoute(s, "locate", "Find the files that a diagnostic or a stack trace points at", service.Locate)
	addJSONRoute(s, "base", "List the other repos by their distance from one", service.Base)
	addJSONRoute(s, "log", "List the commits of a repo, a directory, a file or a definition", service.Log)
	addJSONRoute(s, "blame", "Say which commit last changed each line of a file", service.Blame)
	addJSONRoute(s, "commit", "Show a commit, and the repos that have it", service.Commit)
	addJSONRoute(s, "outline", "List the symbols of a file", service.Outline)
	addJSONRoute(s, "suggest", "Complete the start of a defined name", service.Suggest)
	addJSONRoute(s, "versions", "List the versions of a file across repos", service.Versions)
	addJSONRoute(s, "tree", "List a directory", service.Tree)
	addJSONRoute(s, "link", "Give the address of a file, some lines or a commit on the code host", service.Link)
	addJSONRoute(s, "skipped", "List the files of a repo whose content is not indexed", service.Skipped)
	addJSONRoute(s, "repos", "List the repos", service.Repos)
	addJSONRoute(s, "status", "Describe the nodes and the slices", s.status)

	// These can respond with something other than one JSON document.
	register(s, "search", "Find the files and lines that match a query",
		streamContent[api.Page, api.File](s), s.serveSearch)
	register(s, "references", "Find the lines that name a symbol",
		streamContent[api.Page, api.File](s), s.serveReferences)
	register(s, "diff", "List what one repo changes against another",
		streamContent[api.Diff, api.FileDiff](s), s.serveDiff)
	register(s, "patch", "Say which repos have a patch", progressContent[api.PatchPresence](s), s.servePatch)
	register(s, "port", "List what a repo's own code uses that changes between two releases",
		progressContent[api.Port](s), s.servePort)
	register(s, "rebase", "Say how a repo's changed files would merge onto another release",
		progressContent[api.Rebase](s), s.serveRebase)
	register(s, "file", "Read a file's original bytes, or some lines of its text", binaryContent(), s.serveFile)
}

// addJSONRoute registers a route whose response is one JSON document.
func addJSONRoute[Request, Response any, P api.RequestPointer[Request]](
	s *Server, route, summary string, call func(context.Context, P) (*Response, error),
) {
	register(s, route, summary, jsonContent[Response](s), func(w http.ResponseWriter, r *http.Request, request P) {
		respond(s, w, r, request, call)
	})
}

func (s *Server) serveSearch(w http.ResponseWriter, r *http.Request, request *searchRequest) {
	if request.Stream {
		streamFiles(s, w, r, &request.SearchRequest, s.config.Service.StreamSearch)
	} else {
		respond(s, w, r, &request.SearchRequest, s.config.Service.Search)
	}
}

func (s *Server) serveReferences(w http.ResponseWriter, r *http.Request, request *referencesRequest) {
	if request.Stream {
		streamFiles(s, w, r, &request.ReferencesRequest, s.config.Service.StreamReferences)
	} else {
		respond(s, w, r, &request.ReferencesRequest, s.config.Service.References)
	}
}

func (s *Server) serveDiff(w http.ResponseWriter, r *http.Request, request *diffRequest) {
	if request.Stream {
		s.streamDiff(w, r, &request.DiffRequest)
	} else {
		respond(s, w, r, &request.DiffRequest, s.diff)
	}
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, request *api.FileRequest) {
	request.InParts = true
	respond(s, w, r, request, s.config.Service.File)
}

// status fails if the request names a generation that cannot be served.
func (s *Server) status(ctx context.Context, at *api.At) (*api.Status, error) {
	if *at != (api.At{}) {
		if _, err := s.config.Service.Resolve(ctx, *at); err != nil {
			return nil, err
		}
	}
	return s.config.Service.Status(ctx)
}

func (s *Server) diff(ctx context.Context, request *api.DiffRequest) (*api.Diff, error) {
	diff, err := s.config.Service.Diff(ctx, request)
	if err != nil {
		return nil, err
	}
	for i := range diff.Files {
		addBase64(&diff.Files[i])
	}
	return diff, nil
}

// addBase64 adds the bytes of a diff that is not UTF-8, so that the patch still applies after JSON.
func addBase64(file *api.FileDiff) {
	if !utf8.ValidString(file.Diff) {
		file.DiffBase64 = []byte(file.Diff)
	}
}
