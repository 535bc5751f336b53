package lsp

import (
	"context"
	"errors"
	"io"

	"go.lsp.dev/jsonrpc2"
)

// A stream answers a malformed message with an error and reads on, as JSON-RPC asks. The library would end the session.
type stream struct{ jsonrpc2.Stream }

// newStream calls onEnd when the editor closes its end, so that running requests are cancelled and not waited for.
func newStream(in io.Reader, out io.Writer, onEnd func()) stream {
	return stream{jsonrpc2.NewHeaderStream(pipes{in, out, onEnd})}
}

func (s stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.Stream.Read(ctx)
		if !errors.Is(err, jsonrpc2.ErrParse) && !errors.Is(err, jsonrpc2.ErrInvalidRequest) {
			return message, size, err
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

// pipes are the editor's.
type pipes struct {
	in io.Reader
	io.Writer
	onEnd func()
}

func (p pipes) Read(into []byte) (int, error) {
	n, err := p.in.Read(into)
	if err != nil && n == 0 {
		p.onEnd()
	}
	return n, err
}

func (pipes) Close() error { return nil }
