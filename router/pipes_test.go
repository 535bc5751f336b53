package router

import (
	"context"
	"net"
	"net/http"
	"testing"
)

// pipes stands in for a listener's port. A synctest bubble's clock moves on while all wait for pipes, as it does not for sockets.
type pipes struct {
	net.Listener
	arriving chan net.Conn
	closed   context.Context
	close    func()
}

// listenOnPipes is listen for a bubble.
func (s *testStore) listenOnPipes(t *testing.T, front Front) *pipes {
	listener := bind(t, front)
	p := &pipes{Listener: listener.main, arriving: make(chan net.Conn)}
	p.closed, p.close = context.WithCancel(context.Background())
	listener.main = p
	s.serve(t, listener)
	return p
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.arriving:
		return conn, nil
	case <-p.closed.Done():
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error {
	p.close()
	return p.Listener.Close()
}

func (p *pipes) dial() net.Conn {
	near, far := net.Pipe()
	p.arriving <- far
	return near
}

// transport makes a connection for each request.
func (p *pipes) transport() *http.Transport {
	return &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) { return p.dial(), nil }}
}
