package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/api"
)

// sendTimeout frees a reply that its router has stopped reading.
const sendTimeout = 30 * time.Second

// A Server is the http.Handler, for Path, that lets Clients call a Shard.
type Server struct {
	shard  Shard
	trust  Trust
	logger *slog.Logger

	// Close cancels closing under mu, so that no connection is added after it has begun to wait.
	mu          sync.Mutex
	closing     context.Context
	close       context.CancelFunc
	connections sync.WaitGroup
}

// NewServer serves a shard, to anyone and in the clear if trust is nil.
func NewServer(shard Shard, trust Trust, logger *slog.Logger) *Server {
	s := &Server{shard: shard, trust: trust, logger: logger}
	s.closing, s.close = context.WithCancel(context.Background())
	return s
}

// Close takes no more calls, and waits for those under way.
func (s *Server) Close() {
	s.mu.Lock()
	s.close()
	s.mu.Unlock()
	s.connections.Wait()
}

func (s *Server) addConnection() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing.Err() != nil {
		return false
	}
	s.connections.Add(1)
	return true
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	protocol := protocolFor(s.trust)
	if r.Header.Get("Upgrade") != protocol {
		w.Header().Set("Upgrade", protocol)
		http.Error(w, "this shard speaks "+protocol+"; all nodes need --secret-file, or none", http.StatusUpgradeRequired)
		return
	}
	if !s.addConnection() {
		http.Error(w, "this shard is stopping", http.StatusServiceUnavailable)
		return
	}
	defer s.connections.Done()
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_ = conn.SetDeadline(time.Now().Add(handshakeTimeout))
	const switching = "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: "
	_, err = io.WriteString(conn, switching+protocol+"\r\n\r\n")
	if s.trust != nil {
		conn = tls.Server(conn, s.trust.TLS())
	}
	l := newLink(conn)
	defer l.close()
	if err == nil {
		err = l.check(s.trust)
	}
	if err != nil {
		s.logger.Debug("refused a connection", "from", r.RemoteAddr, "error", err)
		return
	}
	_ = conn.SetDeadline(time.Time{})
	s.serve(r.Context(), l)
}

// An incomingCall is a call, or the error from decoding it.
type incomingCall struct {
	ctx    context.Context
	cancel context.CancelFunc
	call   *call
	err    error
}

// serve answers a connection's calls in turn. Reading goes on meanwhile, to notice a caller that gives up.
func (s *Server) serve(ctx context.Context, l *link) {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	calls := make(chan incomingCall)
	go func() {
		defer disconnect()
		readCalls(ctx, l, calls)
	}()
	for {
		select {
		case next := <-calls:
			if l.check(s.trust) != nil || respond(l, s.answer(next)) != nil {
				return
			}
		case <-ctx.Done():
			return
		case <-s.closing.Done():
			return
		}
	}
}

func readCalls(ctx context.Context, l *link, calls chan<- incomingCall) {
	for last := (incomingCall{cancel: func() {}}); ; {
		message, err := receive[call](l, callDecoding)
		switch {
		case errors.Is(err, errCancel):
			last.cancel()
			continue
		case err != nil && !errors.As(err, new(formatError)):
			return
		}
		last = incomingCall{call: message, err: err}
		if err == nil && message.Timeout > 0 {
			last.ctx, last.cancel = context.WithTimeout(ctx, message.Timeout)
		} else {
			last.ctx, last.cancel = context.WithCancel(ctx)
		}
		select {
		case calls <- last:
		case <-ctx.Done():
			return
		}
	}
}

func respond(l *link, answer *result) error {
	_ = l.conn.SetWriteDeadline(time.Now().Add(sendTimeout))
	err := send(l, answer)
	if errors.As(err, new(formatError)) {
		return send(l, &result{Error: api.Errorf(api.Internal, "encoding a reply: %v", err)})
	}
	return err
}

func (s *Server) answer(next incomingCall) *result {
	defer next.cancel()
	if next.err != nil {
		const message = "a shard did not understand the call (are versions mixed?): %v"
		return &result{Error: api.Errorf(api.Internal, message, next.err)}
	}
	var answer result
	var err error
	switch {
	case next.call.Ask != nil:
		answer.Reply, err = s.shard.Ask(next.ctx, next.call.Ask)
	case next.call.Watch != nil:
		answer.Inventory, err = s.shard.Watch(next.ctx, next.call.Watch)
	default:
		err = errors.New("the call is empty")
	}
	switch {
	case err == nil, errors.As(err, &answer.Error):
	case errors.Is(err, context.DeadlineExceeded):
		answer.Error = api.Errorf(api.TimedOut, "the time limit passed before the answer was whole")
	default:
		answer.Error = api.Errorf(api.Internal, "%v", err)
	}
	return &answer
}
