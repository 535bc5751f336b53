package history

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
)

// A call is a POST of a request in CBOR to /history/1/KIND, under the cluster's TLS if it has a secret.
// A caller that hangs up ends the call. The version in the path changes if a message changes its meaning.
const (
	callPath = "/history/1/"
	// callHeader marks a call. No web page can send a header that starts with Sec-, so none can reach a loopback port.
	callHeader  = "Sec-Tine-Call"
	maxRequest  = 16 << 20
	maxReply    = 512 << 20
	dialTimeout = 3 * time.Second
)

var (
	// Neither can fail: the options are valid.
	encoding, _ = cbor.EncOptions{}.EncMode()
	// A path or a diff need not be UTF-8.
	decoding, _ = cbor.DecOptions{
		UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
	}.DecMode()
)

type result[Reply any] struct {
	Reply *Reply     `cbor:"Reply"`
	Error *api.Error `cbor:"Error"`
}

// Serve answers calls on a listener until the context ends. Without trust, it answers anyone, in the clear.
func Serve(ctx context.Context, listener net.Listener, backend Backend, trust wire.Trust, log *slog.Logger) error {
	mux := http.NewServeMux()
	mux.Handle("POST "+callPath+"log", handle(backend.Log, trust))
	mux.Handle("POST "+callPath+"blame", handle(backend.Blame, trust))
	mux.Handle("POST "+callPath+"commit", handle(backend.Commit, trust))
	if trust != nil {
		// The secrets can change while the process runs.
		listener = tls.NewListener(listener, &tls.Config{
			GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return trust.TLS(), nil },
		})
	}
	server := &http.Server{
		Handler: mux, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	// The calls are cancelled. Waiting for them leaves no git process behind.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), dialTimeout)
	defer cancel()
	_ = server.Shutdown(grace)
	return server.Close()
}

func handle[Request, Reply any](
	answer func(context.Context, *Request) (*Reply, error), trust wire.Trust,
) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(callHeader) == "" || trust != nil && trust.Check(*r.TLS) != nil {
			http.Error(w, "only the cluster's routers may call this", http.StatusForbidden)
			return
		}
		var request Request
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
		if err == nil {
			err = decoding.Unmarshal(body, &request)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		var out result[Reply]
		out.Reply, err = answer(r.Context(), &request)
		switch {
		case err == nil, errors.As(err, &out.Error):
		case r.Context().Err() != nil:
			out.Error = api.Errorf(api.NotReady, "the history process is stopping; try again shortly")
		default:
			out.Error = api.Errorf(api.Internal, "%v", err)
		}
		_ = encoding.NewEncoder(w).Encode(out) // It fails only if the router has hung up.
	}
}

func call[Reply, Request any](ctx context.Context, c *Client, address, kind string, request *Request) (*Reply, error) {
	body, err := encoding.Marshal(request)
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+callPath+kind, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set(callHeader, "1")
	// With this, net/http repeats the call if an idle connection turns out to be dead.
	post.Header["Idempotency-Key"] = nil
	response, err := c.http.Do(post)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxReply)); err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %.200s", response.Status, strings.TrimSpace(string(body)))
	}
	var out result[Reply]
	switch err := decoding.Unmarshal(body, &out); {
	case err != nil:
		return nil, err
	case out.Error != nil:
		return nil, out.Error
	case out.Reply == nil:
		return nil, errors.New("the reply is empty")
	}
	return out.Reply, nil
}
