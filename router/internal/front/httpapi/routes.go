package httpapi

import (
	"context"
	"net/http"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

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

func (s *Server) addRoutes() {
	service := s.config.Service
	register(s, route{"search", "Find the files and lines that match a query", true}, streamOf[api.Page, api.File](s),
		func(w http.ResponseWriter, r *http.Request, q *searchRequest) {
			if q.Stream {
				streamFiles(s, w, r, &q.SearchRequest, service.StreamSearch)
			} else {
				answer(s, w, r, &q.SearchRequest, service.Search)
			}
		})
	register(s, route{"references", "Find the lines that name a symbol", true}, streamOf[api.Page, api.File](s),
		func(w http.ResponseWriter, r *http.Request, q *referencesRequest) {
			if q.Stream {
				streamFiles(s, w, r, &q.ReferencesRequest, service.StreamReferences)
			} else {
				answer(s, w, r, &q.ReferencesRequest, service.References)
			}
		})
	register(s, route{"diff", "List what one repo changes against another", true}, streamOf[api.Diff, api.FileDiff](s),
		func(w http.ResponseWriter, r *http.Request, q *diffRequest) {
			if q.Stream {
				s.streamDiff(w, r, q.DiffRequest)
			} else {
				answer(s, w, r, &q.DiffRequest, s.diff)
			}
		})
	register(s, route{"file", "Read a file's original bytes, or some lines of its text", false},
		map[string]*huma.MediaType{inertType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
		func(w http.ResponseWriter, r *http.Request, q *api.FileRequest) { answer(s, w, r, q, service.File) })

	plain(s, route{"count", "Count the files and lines that match a query, in each repo", true}, service.Count)
	plain(s, route{"definition", "Find where a symbol is defined and declared", true}, service.Definition)
	plain(s, route{"hierarchy", "List the bases, derived classes and overrides of a symbol", true}, service.Hierarchy)
	plain(s, route{"compare", "Group repos by their text of a definition or a file", true}, service.Compare)
	plain(s, route{"outline", "List the symbols of a file", false}, service.Outline)
	plain(s, route{"suggest", "Complete the start of a defined name", false}, service.Suggest)
	plain(s, route{"versions", "List the contents that a path has across repos", false}, service.Versions)
	plain(s, route{"tree", "List a directory", false}, service.Tree)
	plain(s, route{"skipped", "List the files of a repo whose content is not indexed", false}, service.Skipped)
	plain(s, route{"repos", "List the repos", false}, service.Repos)
	plain(s, route{"status", "Describe the nodes and the slices", false}, func(ctx context.Context, at *api.At) (*api.Status, error) {
		if *at != (api.At{}) {
			if _, err := service.Resolve(ctx, *at); err != nil {
				return nil, err
			}
		}
		return service.Status(ctx)
	})
}

// plain registers a route whose answer is one JSON document.
func plain[Q, A any, P api.RequestPointer[Q]](s *Server, r route, ask func(context.Context, *Q) (*A, error)) {
	register[Q, P](s, r, documentOf[A](s), func(w http.ResponseWriter, r *http.Request, q *Q) { answer(s, w, r, q, ask) })
}

// diff keeps the bytes that JSON cannot hold, without which a patch would not apply.
func (s *Server) diff(ctx context.Context, request *api.DiffRequest) (*api.Diff, error) {
	diff, err := s.config.Service.Diff(ctx, request)
	if err != nil {
		return nil, err
	}
	for i := range diff.Files {
		if file := &diff.Files[i]; !utf8.ValidString(file.Diff) {
			file.DiffBase64 = []byte(file.Diff)
		}
	}
	return diff, nil
}
