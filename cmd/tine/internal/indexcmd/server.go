package indexcmd

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// serveInBackground serves a handler until stop is called. The address comes from the flag --<what>-listen.
func serveInBackground(address, what string, handler http.Handler, log *slog.Logger) (stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--%s-listen: %w", what, err)
	}
	server := &http.Server{
		Handler:     handler,
		ReadTimeout: 30 * time.Second,
		ErrorLog:    slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("stopped listening", "for", what, "error", err)
		}
	}()
	log.Info("listening", "for", what, "address", listener.Addr().String())
	return func() { _ = server.Close() }, nil
}
