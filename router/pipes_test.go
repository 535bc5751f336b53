package router

import (
	"context"
	"net"
	"net/http"
	"testing"
)

// A pipeListener replaces a port in synctest, whose clock advances while goroutines block on pipes but not on sockets.
type pipeListener struct {
	net.Listener
	conns  chan net.Conn
	closed context.Context
	close  func()
}

// listenOnPipes is like listen, for use in synctest.
func (s *testStore) listenOnPipes(t *testing.T, front Front) *pipeListener {
	listener := bind(t, front)
	p := &pipeListener{Listener: listener.main, conns: make(chan net.Conn)}
	p.closed, p.close = context.WithCancel(context.Background())
	listener.main = p
	s.serve(t, listener)
	return p
}

func (p *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed.Done():
		return nil, net.ErrClosed
	}
}

func (p *pipeListener) Close() error {
	p.close()
	return p.Listener.Close()
}

func (p *pipeListener) dial() net.Conn {
	near, far := net.Pipe()
	p.conns <- far
	return near
}

// transport makes a connection for each request.
func (p *pipeListener) transport() *http.Transport {
	return &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return p.dial(), nil },
	}
}
