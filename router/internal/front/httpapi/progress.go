package httpapi

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tine-search/tine/internal/api"
)

// progressInterval is how often progress is shown. Work that ends sooner shows none.
const progressInterval = 300 * time.Millisecond

// WithProgress is the parameter that asks for progress. Huma reads only exported types.
type WithProgress struct {
	Progress bool `query:"progress" json:"progress,omitempty" doc:"Send lines of JSON: some with progress while the work lasts, and then the answer."`
}

type patchRequest struct {
	api.PatchRequest
	WithProgress
}

type portRequest struct {
	api.PortRequest
	WithProgress
}

type rebaseRequest struct {
	api.RebaseRequest
	WithProgress
}

func (s *Server) servePatch(w http.ResponseWriter, r *http.Request, request *patchRequest) {
	respondLong(s, w, r, request.Progress, &request.PatchRequest, s.config.Service.Patch)
}

func (s *Server) servePort(w http.ResponseWriter, r *http.Request, request *portRequest) {
	respondLong(s, w, r, request.Progress, &request.PortRequest, s.config.Service.Port)
}

func (s *Server) serveRebase(w http.ResponseWriter, r *http.Request, request *rebaseRequest) {
	respondLong(s, w, r, request.Progress, &request.RebaseRequest, s.config.Service.Rebase)
}

// respondLong is respond, with lines of progress before the answer if they are wanted.
func respondLong[Request api.Request, Response any](
	s *Server, w http.ResponseWriter, r *http.Request,
	withProgress bool, request Request, call func(context.Context, Request) (*Response, error),
) {
	if !withProgress {
		respond(s, w, r, request, call)
		return
	}
	runStream(s, w, r, func(ctx context.Context, out *stream) (*Response, error) {
		return WatchProgress(ctx,
			func(ctx context.Context) (*Response, error) { return call(ctx, request) },
			func(progress api.Progress) error {
				return out.add(func(b []byte) []byte {
					b, _ = appendResponse(b, &api.ProgressLine{Progress: progress}) // Text and numbers always encode.
					return b
				})
			})
	})
}

// WatchProgress runs work, and meanwhile passes its latest progress to show at intervals, from another goroutine.
// If show fails, the work is cancelled and that error is returned.
func WatchProgress[Result any](
	ctx context.Context, work func(context.Context) (Result, error), show func(api.Progress) error,
) (result Result, err error) {
	var latest atomic.Pointer[api.Progress]
	latest.Store(&api.Progress{Stage: "starting"})
	ctx, cancel := context.WithCancel(api.WithProgress(ctx, func(progress api.Progress) { latest.Store(&progress) }))
	var watcher sync.WaitGroup
	var showErr error
	watcher.Go(func() {
		defer cancel()
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for showErr == nil {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				showErr = show(*latest.Load())
			}
		}
	})
	defer func() {
		cancel()
		watcher.Wait()
		if showErr != nil {
			err = showErr
		}
	}()
	return work(ctx)
}

// progressContent describes a response that is one JSON document or, with progress=true, lines that end in it.
func progressContent[Response any](s *Server) map[string]*huma.MediaType {
	content := jsonContent[Response](s)
	content[ndjson] = &huma.MediaType{Schema: &huma.Schema{
		Description: "With progress=true, each line is one of these. The last is the answer or an error.",
		OneOf:       []*huma.Schema{schemaOf[api.ProgressLine](s), schemaOf[Response](s), schemaOf[api.StreamFailure](s)},
	}}
	return content
}
