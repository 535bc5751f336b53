package httpapi

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/access"
)

const (
	// statusClientClosedRequest is what nginx logs when a client disconnects before the response.
	statusClientClosedRequest = 499
	// writeChunkSize is how much of a response a client must read within the stall timeout.
	writeChunkSize = 256 << 10
	// maxLogged limits the length of user input in a log line.
	maxLogged = 1000
)

// A requestState wraps the ResponseWriter of one request, and collects the fields of its log line and metrics.
type requestState struct {
	http.ResponseWriter
	server *Server
	id     string
	start  time.Time

	route  string
	caller *access.Caller
	// request is logged in place of the URL, where a client may have put a secret.
	request  api.Request
	streamed bool
	status   int
	problem  api.Problem
	written  int64
}

type stateKey struct{}

func stateOf(ctx context.Context) *requestState { return ctx.Value(stateKey{}).(*requestState) }

// Record lets the MCP and web handlers add their API request and its error to the logs and metrics.
// It returns the error in the form that the caller may see.
func Record(ctx context.Context, request api.Request, err error) error {
	stateOf(ctx).request = request
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return recordProblem(ctx, err).Err()
}

func (s *Server) begin(w http.ResponseWriter, r *http.Request) (*requestState, *http.Request) {
	state := &requestState{ResponseWriter: w, server: s, id: requestID(r), start: time.Now(), route: "other"}
	w.Header().Set(api.HeaderRequestID, state.id)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	s.metrics.inFlight.Inc()
	return state, r.WithContext(context.WithValue(r.Context(), stateKey{}, state))
}

// requestID returns the id that a client or a proxy sent if it is safe to log, and otherwise a new one.
func requestID(r *http.Request) string {
	id := r.Header.Get(api.HeaderRequestID)
	isUnsafe := func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`"'<>\`, c) }
	if id == "" || len(id) > 128 || strings.ContainsFunc(id, isUnsafe) {
		return fmt.Sprintf("%016x", rand.Uint64())
	}
	return id
}

func (state *requestState) WriteHeader(status int) {
	if state.status == 0 {
		state.status = status
	}
	state.ResponseWriter.WriteHeader(status)
}

func (state *requestState) Write(data []byte) (written int, err error) {
	if state.status == 0 {
		state.status = http.StatusOK
	}
	defer state.clearWriteDeadline()
	for err == nil && written < len(data) {
		state.setWriteDeadline()
		var n int
		n, err = state.ResponseWriter.Write(data[written:min(written+writeChunkSize, len(data))])
		written += n
	}
	state.written += int64(written)
	return written, err
}

func (state *requestState) Flush() {
	state.setWriteDeadline()
	defer state.clearWriteDeadline()
	_ = http.NewResponseController(state.ResponseWriter).Flush() // The next write fails too.
}

func (state *requestState) Unwrap() http.ResponseWriter { return state.ResponseWriter }

func (state *requestState) setWriteDeadline() {
	if limit := state.server.config.StallTimeout; limit > 0 {
		_ = http.NewResponseController(state.ResponseWriter).SetWriteDeadline(time.Now().Add(limit))
	}
}

// clearWriteDeadline is needed for HTTP/2, where a deadline ends a stream even while nothing is being written.
func (state *requestState) clearWriteDeadline() {
	if state.server.config.StallTimeout > 0 {
		_ = http.NewResponseController(state.ResponseWriter).SetWriteDeadline(time.Time{})
	}
}

// finish must be deferred. It turns a panic into an error for the client.
func (s *Server) finish(state *requestState, r *http.Request) {
	panicked := recover()
	started := state.status != 0
	if cause, _ := panicked.(error); panicked != nil && !errors.Is(cause, http.ErrAbortHandler) {
		s.config.Logger.Error("panic", "request_id", state.id, "panic", panicked, "stack", string(debug.Stack()))
		state.problem = api.Internal
		if !started {
			if s.config.Guard.Enabled() {
				r = r.WithContext(withoutRepos(r.Context()))
			}
			writeProblem(state, r, fmt.Errorf("panic: %v", panicked))
		}
	}
	if state.status == 0 {
		state.status = http.StatusOK
	}
	took := time.Since(state.start)
	s.metrics.observe(state, took)
	s.log(state, r, took)
	state.setWriteDeadline() // For the data that net/http has yet to flush.
	if panicked != nil && started {
		panic(http.ErrAbortHandler)
	}
}

func (s *Server) log(state *requestState, r *http.Request, took time.Duration) {
	level := s.config.AccessLevel
	message := "request"
	switch {
	case s.config.SlowQuery > 0 && took >= s.config.SlowQuery && !state.streamed && state.route != "metrics":
		level = slog.LevelWarn
		message = "slow query"
	case state.route == "healthz" || state.route == "readyz" || state.route == "metrics":
		level = slog.LevelDebug
	}
	if !s.config.Logger.Enabled(r.Context(), level) {
		return
	}
	attributes := append(make([]slog.Attr, 0, 12),
		slog.String("request_id", state.id),
		slog.String("remote", r.RemoteAddr),
		slog.String("method", truncate(r.Method)),
		slog.String("path", truncate(r.URL.Path)),
		slog.Int("status", state.status),
		slog.Int64("bytes", state.written),
		slog.Float64("took_ms", float64(took.Microseconds())/1000))
	if state.caller != nil && state.caller.IsUser {
		attributes = append(attributes, slog.String("user", truncate(state.caller.Name)))
	} else if state.caller != nil {
		attributes = append(attributes, slog.String("token", state.caller.Name))
	}
	if state.request != nil {
		attributes = append(attributes, slog.String("parameters", loggedParameters(state.request)))
	}
	if state.problem != "" {
		attributes = append(attributes, slog.String("problem", string(state.problem)))
	}
	s.config.Logger.LogAttrs(r.Context(), level, message, attributes...)
}

// loggedParameters gives only the size of a patch, which may be a fix that is not yet public.
func loggedParameters(request api.Request) string {
	values := api.Values(request)
	if values.Has("diff") {
		values.Set("diff", fmt.Sprint(len(values.Get("diff")), " bytes"))
	}
	return truncate(values.Encode())
}

func truncate(text string) string {
	if len(text) > maxLogged {
		return strings.ToValidUTF8(text[:maxLogged], "") + "…"
	}
	return text
}
