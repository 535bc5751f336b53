package router

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

// These limit how long a slow client can hold a connection.
const (
	headerTimeout  = 10 * time.Second
	requestTimeout = 30 * time.Second
	stallTimeout   = 30 * time.Second
	idleTimeout    = 2 * time.Minute
	// drainTimeout lets requests finish on shutdown, within the 30 s that supervisors usually allow.
	drainTimeout = 15 * time.Second
)

// A Listener holds a router's ports. They are bound early, so that a bad setting fails before any indexing.
type Listener struct {
	front  Front
	logger *slog.Logger
	guard  *access.Guard
	tls    *tls.Config
	// metrics is nil if main serves /metrics.
	main, metrics net.Listener
}

// Listen validates the settings, reads the files that they name and binds the ports.
func Listen(front Front, logger *slog.Logger) (_ *Listener, err error) {
	if err := front.check(); err != nil {
		return nil, err
	}
	l := &Listener{front: front, logger: logger}
	if l.guard, err = front.guard(logger); err != nil {
		return nil, err
	}
	if front.TLSCert != "" {
		if l.tls, err = newTLS(front.TLSCert, front.TLSKey, logger); err != nil {
			return nil, err
		}
	}
	if l.main, err = l.bind("--listen", front.Listen); err != nil {
		return nil, err
	}
	if front.MetricsListen != "" {
		if l.metrics, err = l.bind("--metrics-listen", front.MetricsListen); err != nil {
			l.Close()
			return nil, err
		}
	}
	return l, nil
}

func (l *Listener) bind(flag, address string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s takes HOST:PORT: %w", flag, err)
	}
	if !resolved.IP.IsLoopback() && l.front.Tokens == "" && !l.front.Anonymous {
		return nil, fmt.Errorf(
			"%s %q is open to other machines: give --tokens FILE, or --anonymous to let anyone read every repo",
			flag, address)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

// Address is the host and port that clients are served on.
func (l *Listener) Address() string { return l.main.Addr().String() }

// MetricsAddress is the host and port that /metrics is served on.
func (l *Listener) MetricsAddress() string {
	if l.metrics == nil {
		return l.Address()
	}
	return l.metrics.Addr().String()
}

// URL is where clients are served.
func (l *Listener) URL() string {
	if l.tls != nil {
		return "https://" + l.Address()
	}
	return "http://" + l.Address()
}

// Close frees the ports. It is safe to call after Serve.
func (l *Listener) Close() {
	_ = l.main.Close()
	if l.metrics != nil {
		_ = l.metrics.Close()
	}
}

// Serve runs a router on the listener until the context ends, then waits for the requests in flight.
func (l *Listener) Serve(ctx context.Context, config Config) error {
	defer l.Close()
	router, err := start(ctx, config, httpapi.Config{
		Guard:           l.guard,
		PageTimeout:     l.front.PageTimeout,
		StreamTimeout:   l.front.StreamTimeout,
		StallTimeout:    stallTimeout,
		SlowQuery:       l.front.SlowQuery,
		AccessLevel:     l.front.accessLevel(),
		LocalOnly:       l.checksHost(l.main),
		AllowedHosts:    l.front.AllowedHosts,
		SeparateMetrics: l.metrics != nil,
	})
	if err != nil {
		return err
	}
	defer router.Close()

	l.logger.Info("serving", "url", l.URL(), "tokens", l.guard.Enabled())
	if l.guard.Enabled() && l.tls == nil && !onLoopback(l.main) {
		l.logger.Warn("tokens will cross the network unencrypted: " +
			"give --tls-cert and --tls-key, or put a TLS proxy in front")
	}
	if !l.guard.Enabled() && !l.checksHost(l.main) {
		l.logger.Warn("a web page that a user opens can read this server by DNS rebinding: " +
			"list the server's names with --allow-host")
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { l.guard.Watch(ctx); return nil })
	group.Go(func() error { return l.serve(ctx, l.main, l.tls, router) })
	if l.metrics != nil {
		monitor := router.server.Monitor(l.checksHost(l.metrics))
		group.Go(func() error { return l.serve(ctx, l.metrics, nil, monitor) })
	}
	return group.Wait()
}

// checksHost reports whether a listener refuses foreign Host names. Beyond loopback, only --allow-host can tell
// which names are the server's own.
func (l *Listener) checksHost(listener net.Listener) bool {
	return len(l.front.AllowedHosts) > 0 || !l.guard.Enabled() && onLoopback(listener)
}

func onLoopback(listener net.Listener) bool { return listener.Addr().(*net.TCPAddr).IP.IsLoopback() }

func (l *Listener) serve(ctx context.Context, listener net.Listener, tlsConf *tls.Config, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		TLSConfig:         tlsConf,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    httpapi.MaxBody,
		HTTP2:             &http.HTTP2Config{WriteByteTimeout: stallTimeout},
		// These errors are caused by clients, such as a TLS handshake that a port scanner abandoned.
		ErrorLog: slog.NewLogLogger(l.logger.Handler(), slog.LevelDebug),
	}
	ended := make(chan error, 1)
	go func() {
		if tlsConf != nil {
			ended <- server.ServeTLS(listener, "", "")
		} else {
			ended <- server.Serve(listener)
		}
	}()
	select {
	case err := <-ended:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	drainCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if server.Shutdown(drainCtx) != nil {
		l.logger.Warn("ending the requests that are still running", "waited", drainTimeout)
		_ = server.Close()
	}
	if err := <-ended; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
