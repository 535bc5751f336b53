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
)

// A stream writes lines of JSON in batches. Until the first has gone, an error can still have its own status.
type stream struct {
	w      http.ResponseWriter
	caller *access.Caller

	mu      sync.Mutex
	pending []byte
	timer   *time.Timer
	began   bool
	err     error
}

// stream runs produce within the time limit, and ends with its result or its error.
func (s *Server) stream(w http.ResponseWriter, r *http.Request, produce func(context.Context, *stream) (*api.StreamEnd, error)) {
	exchangeOf(r.Context()).streamed = true
	ctx, cancel := limitTime(r.Context(), s.config.StreamTimeout)
	defer cancel()
	buffer := buffers.Get().(*[]byte)
	out := &stream{w: w, caller: access.CallerOf(ctx), pending: *buffer}
	defer func() {
		*buffer = out.stop()
		release(buffer)
	}()

	end, err := produce(ctx, out)
	err = api.WrapTimeout(ctx, s.config.StreamTimeout, err)
	out.mu.Lock()
	defer out.mu.Unlock()
	switch {
	case err == nil:
		end.Done = true
		out.pending, _ = appendAnswer(out.pending, end)
	case !out.began:
		out.pending = out.pending[:0]
		fail(w, r, err)
	case out.err == nil && r.Context().Err() == nil:
		out.pending, _ = appendAnswer(out.pending, &api.StreamFailure{Error: *report(r.Context(), err)})
	}
	out.send()
}

// add appends a line. Its error stops the work: the client has left, or its token has been revoked.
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
	if s.send(); s.began && s.err == nil {
		s.err = http.NewResponseController(s.w).Flush()
	}
}

func (s *stream) send() {
	if len(s.pending) > 0 && s.err == nil {
		if !s.began {
			s.began = true
			s.w.Header().Set("Content-Type", ndjson)
			s.w.Header().Set("Cache-Control", "no-store")
		}
		_, s.err = s.w.Write(s.pending)
	}
	s.pending = s.pending[:0]
}

// stop keeps the timer from writing once the handler has returned, and gives up the buffer.
func (s *stream) stop() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	return s.pending
}

func streamFiles[Q any](s *Server, w http.ResponseWriter, r *http.Request, question *Q,
	ask func(context.Context, *Q, func(*api.File) error) (*api.Page, error),
) {
	s.stream(w, r, func(ctx context.Context, out *stream) (*api.StreamEnd, error) {
		page, err := ask(ctx, question, func(file *api.File) error {
			return out.add(func(b []byte) []byte { return append(appendFile(b, file), '\n') })
		})
		if err != nil {
			return nil, err
		}
		return &api.StreamEnd{Coverage: page.Coverage, Query: page.Query, Symbols: page.Symbols, Unresolved: page.Unresolved, Stats: page.Stats}, nil
	})
}

// streamDiff follows the cursors of a diff to its end.
func (s *Server) streamDiff(w http.ResponseWriter, r *http.Request, request api.DiffRequest) {
	s.stream(w, r, func(ctx context.Context, out *stream) (*api.StreamEnd, error) {
		for {
			page, err := s.diff(ctx, &request)
			if err != nil {
				return nil, err
			}
			for i := range page.Files {
				line, err := appendAnswer(nil, &page.Files[i])
				if err == nil {
					err = out.add(func(b []byte) []byte { return append(b, line...) })
				}
				if err != nil {
					return nil, err
				}
			}
			if request.Cursor = page.Next; page.Next == "" {
				return &api.StreamEnd{Coverage: page.Coverage}, nil
			}
		}
	})
}
