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
	// statusHungUp is what nginx logs when a client leaves before its answer.
	statusHungUp = 499
	// A client has the stall timeout to read each piece of an answer.
	writePiece = 256 << 10
	// maxLogged cuts what users wrote, in a log.
	maxLogged = 1000
)

// An exchange is the ResponseWriter of one request, and holds what its log line and metrics will say.
type exchange struct {
	http.ResponseWriter
	server *Server
	id     string
	start  time.Time

	route  string
	caller *access.Caller
	// question points to the parsed request. Logs show that and not the URL, where a client may have put a secret.
	question api.Request
	streamed bool
	status   int
	problem  api.Problem
	written  int64
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

// Record tells the logs and metrics what a mounted handler asked, a pointer to a request of package api,
// and how that failed, if it did. It returns the failure as the caller may see it.
func Record(ctx context.Context, question api.Request, err error) error {
	exchangeOf(ctx).question = question
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return report(ctx, err).Err()
}

func (s *Server) begin(w http.ResponseWriter, r *http.Request) (*exchange, *http.Request) {
	x := &exchange{ResponseWriter: w, server: s, id: requestID(r), start: time.Now(), route: "other"}
	w.Header().Set(api.HeaderRequestID, x.id)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	s.metrics.inFlight.Inc()
	return x, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, x))
}

// requestID keeps the id that a client or a proxy chose, if it is a plain one.
func requestID(r *http.Request) string {
	id := r.Header.Get(api.HeaderRequestID)
	odd := func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`"'<>\`, c) }
	if id == "" || len(id) > 128 || strings.ContainsFunc(id, odd) {
		return fmt.Sprintf("%016x", rand.Uint64())
	}
	return id
}

func (x *exchange) WriteHeader(status int) {
	if x.status == 0 {
		x.status = status
	}
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(data []byte) (written int, err error) {
	if x.status == 0 {
		x.status = http.StatusOK
	}
	defer x.stopWaiting()
	for err == nil && written < len(data) {
		x.startWaiting()
		var n int
		n, err = x.ResponseWriter.Write(data[written:min(written+writePiece, len(data))])
		written += n
	}
	x.written += int64(written)
	return written, err
}

func (x *exchange) Flush() {
	x.startWaiting()
	defer x.stopWaiting()
	_ = http.NewResponseController(x.ResponseWriter).Flush() // The next write fails too.
}

func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

func (x *exchange) startWaiting() {
	if limit := x.server.config.StallTimeout; limit > 0 {
		_ = http.NewResponseController(x.ResponseWriter).SetWriteDeadline(time.Now().Add(limit))
	}
}

// stopWaiting matters to HTTP/2, whose deadline ends a stream even while nothing is being written.
func (x *exchange) stopWaiting() {
	if x.server.config.StallTimeout > 0 {
		_ = http.NewResponseController(x.ResponseWriter).SetWriteDeadline(time.Time{})
	}
}

// finish must be deferred. It turns a panic into an error for the client.
func (s *Server) finish(x *exchange, r *http.Request) {
	panicked := recover()
	began := x.status != 0
	if panicked != nil {
		s.config.Logger.Error("panic", "request_id", x.id, "panic", panicked, "stack", string(debug.Stack()))
		x.problem = api.Internal
		if !began {
			if s.config.Guard.Enabled() {
				r = r.WithContext(withoutRepos(r.Context()))
			}
			fail(x, r, fmt.Errorf("panic: %v", panicked))
		}
	}
	if x.status == 0 {
		x.status = http.StatusOK
	}
	took := time.Since(x.start)
	s.metrics.observe(x, took)
	s.log(x, r, took)
	x.startWaiting() // For what net/http has yet to flush.
	if panicked != nil && began {
		panic(http.ErrAbortHandler)
	}
}

func (s *Server) log(x *exchange, r *http.Request, took time.Duration) {
	level := s.config.AccessLevel
	message := "request"
	switch {
	case s.config.SlowQuery > 0 && took >= s.config.SlowQuery && !x.streamed && x.route != "metrics":
		level = slog.LevelWarn
		message = "slow query"
	case x.route == "healthz" || x.route == "readyz" || x.route == "metrics":
		level = slog.LevelDebug
	}
	if !s.config.Logger.Enabled(r.Context(), level) {
		return
	}
	attributes := append(make([]slog.Attr, 0, 12),
		slog.String("request_id", x.id), slog.String("remote", r.RemoteAddr), slog.String("method", clip(r.Method)),
		slog.String("path", clip(r.URL.Path)), slog.Int("status", x.status), slog.Int64("bytes", x.written),
		slog.Float64("took_ms", float64(took.Microseconds())/1000))
	if x.caller != nil && x.caller.IsUser {
		attributes = append(attributes, slog.String("user", clip(x.caller.Name)))
	} else if x.caller != nil {
		attributes = append(attributes, slog.String("token", x.caller.Name))
	}
	if x.question != nil {
		attributes = append(attributes, slog.String("parameters", clip(api.Values(x.question).Encode())))
	}
	if x.problem != "" {
		attributes = append(attributes, slog.String("problem", string(x.problem)))
	}
	s.config.Logger.LogAttrs(r.Context(), level, message, attributes...)
}

func clip(text string) string {
	if len(text) > maxLogged {
		return strings.ToValidUTF8(text[:maxLogged], "") + "…"
	}
	return text
}
