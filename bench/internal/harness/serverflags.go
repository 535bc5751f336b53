package harness

import (
	"context"
	"errors"
	"flag"
)

// ServerFlags let a program measure a server that is running, or one that it starts on a store.
type ServerFlags struct{ url, store, binary string }

// NewServerFlags declares -server, -store and -tine.
func NewServerFlags() *ServerFlags {
	f := &ServerFlags{}
	flag.StringVar(&f.url, "server", "", "the `URL` of a server that has just started")
	flag.StringVar(&f.store, "store", "", "a `store` to start a server on, instead of -server")
	flag.StringVar(&f.binary, "tine", "", "the tine `binary` for -store (default: build this checkout)")
	return f
}

// With calls measure with the server's URL.
func (f *ServerFlags) With(ctx context.Context, measure func(url string) error) error {
	if (f.url == "") == (f.store == "") {
		return errors.New("give either -server URL or -store STORE; -help lists the other flags")
	}
	if f.url != "" {
		return measure(f.url)
	}
	tine, err := NewTine(ctx, f.binary, "")
	if err != nil {
		return err
	}
	defer tine.Close()
	server, err := tine.Serve(ctx, f.store)
	if err != nil {
		return err
	}
	defer server.Stop()
	return measure(server.URL)
}
