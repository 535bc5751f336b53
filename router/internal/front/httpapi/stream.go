package httpapi

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/access"
)

const (
	ndjson = "application/x-ndjson"
	// Lines are sent once there are this many bytes of them, or once the first has waited this long.
	streamBatch = 64 << 10
	streamDelay = 50 * time.Millisecond
	// A stream holds megabytes of the shards' replies for as long as its client takes to read them.
	maxStreams         = 32
	maxWaitingStreams  = 256
	streamQueueTimeout = 10 * time.Second
)

// A stream writes lines of JSON in batches. Until the first batch is sent, an error can still set the HTTP status.
type stream struct {
	w      http.ResponseWriter
	caller *access.Caller

	mu      sync.Mutex
	pending []byte
	timer   *time.Timer
	started bool
	err     error
}

// runStream runs produce within the time limit, and ends with its result or its error.
func runStream[End any](
	s *Server, w http.ResponseWriter, r *http.Request, produce func(context.Context, *stream) (*End, error),
) {
	stateOf(r.Context()).streamed = true
	ctx, cancel := withTimeout(r.Context(), s.config.StreamTimeout)
	defer cancel()
	if err := s.streams.Acquire(ctx); err != nil {
		writeProblem(w, r, api.WrapTimeout(ctx, s.config.StreamTimeout, err))
		return
	}
	defer s.streams.Release()
	buffer := bufferPool.Get().(*[]byte)
	out := &stream{w: w, caller: access.CallerOf(ctx), pending: *buffer}
	defer func() {
		*buffer = out.stop()
		putBuffer(buffer)
	}()

	end, err := produce(ctx, out)
	err = api.WrapTimeout(ctx, s.config.StreamTimeout, err)
	out.mu.Lock()
	defer out.mu.Unlock()
	switch {
	case err == nil:
		out.pending, _ = appendResponse(out.pending, end)
	case !out.started:
		out.pending = out.pending[:0]
		writeProblem(w, r, err)
	case out.err == nil && r.Context().Err() == nil:
		out.pending, _ = appendResponse(out.pending, &api.StreamFailure{Error: *recordProblem(r.Context(), err)})
	}
	out.send()
}

// add appends a line. It fails if the client has disconnected, or its token has been revoked.
func (s *stream) add(appendLine func([]byte) []byte) error {
	if s.caller != nil && s.caller.Revoked() {
		return api.Errorf(api.Unauthorized, "the token was changed or revoked during the stream")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = appendLine(s.pending)
	if len(s.pending) >= streamBatch {
		s.send()
	} else if s.timer == nil {
		s.timer = time.AfterFunc(streamDelay, s.flush)
	}
	return s.err
}

func (s *stream) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer == nil {
		return
	}
	s.timer = nil
	s.send()
	if s.started && s.err == nil {
		s.err = http.NewResponseController(s.w).Flush()
	}
}

func (s *stream) send() {
	if len(s.pending) > 0 && s.err == nil {
		if !s.started {
			s.started = true
			s.w.Header().Set("Content-Type", ndjson)
			s.w.Header().Set("Cache-Control", "no-store")
		}
		_, s.err = s.w.Write(s.pending)
	}
	s.pending = s.pending[:0]
}

// stop keeps the timer from writing after the handler has returned, and returns the buffer.
func (s *stream) stop() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	return s.pending
}

func streamFiles[Request api.Request](
	s *Server, w http.ResponseWriter, r *http.Request,
	request Request, call func(context.Context, Request, func(*api.File) error) (*api.Page, error),
) {
	runStream(s, w, r, func(ctx context.Context, out *stream) (*api.StreamEnd, error) {
		page, err := call(ctx, request, func(file *api.File) error {
			return out.add(func(b []byte) []byte { return append(appendFile(b, file), '\n') })
		})
		if err != nil {
			return nil, err
		}
		return &api.StreamEnd{
			Done:       true,
			Coverage:   page.Coverage,
			Query:      page.Query,
			Suggestion: page.Suggestion,
			Symbols:    page.Symbols,
			Unresolved: page.Unresolved,
			Stats:      page.Stats,
		}, nil
	})
}

func (s *Server) streamDiff(w http.ResponseWriter, r *http.Request, request *api.DiffRequest) {
	runStream(s, w, r, func(ctx context.Context, out *stream) (*api.StreamEnd, error) {
		page, err := s.config.Service.StreamDiff(ctx, request, func(file *api.FileDiff) error {
			addBase64(file)
			line, err := appendResponse(nil, file)
			if err != nil {
				return err
			}
			return out.add(func(b []byte) []byte { return append(b, line...) })
		})
		if err != nil {
			return nil, err
		}
		return &api.StreamEnd{
			Done: true, Base: page.Base, NothingCompared: page.NothingCompared, Coverage: page.Coverage,
		}, nil
	})
}
