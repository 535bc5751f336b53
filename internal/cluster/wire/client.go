package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// maxIdle connections are kept for each shard: as many as are busy at once on a loaded router.
	maxIdle = 128
	// idleTimeout closes the connections that a burst of calls has left behind.
	idleTimeout = time.Minute
	// handshakeTimeout bounds the upgrade and the TLS handshake.
	handshakeTimeout = 5 * time.Second
	// cancelTimeout is how long a cancelled call waits for its result, to save the connection.
	// A router under overload cancels many, and cannot afford a handshake for each.
	cancelTimeout = 500 * time.Millisecond
)

// Trust authenticates and encrypts calls.
type Trust interface {
	// TLS is the configuration of both ends. It lets in only peers that Check accepts.
	TLS() *tls.Config
	// Check says whether a connection's peer is still trusted.
	Check(tls.ConnectionState) error
}

// A Client is a Shard in another process. It keeps connections alive, and each carries one call at a time.
type Client struct {
	address string
	trust   Trust

	mu     sync.Mutex
	idle   []*link
	closed bool
}

// NewClient calls the shard at a host and port, in the clear if trust is nil.
func NewClient(address string, trust Trust) *Client {
	return &Client{address: address, trust: trust}
}

// Ask implements Shard. An error of the shard's own is an *api.Error.
func (c *Client) Ask(ctx context.Context, request *Request) (*Reply, error) {
	answer, err := c.call(ctx, &call{Ask: request})
	if err != nil {
		return nil, err
	}
	if answer.Reply == nil {
		return nil, fmt.Errorf("shard %s sent no reply", c.address)
	}
	return answer.Reply, nil
}

// Watch implements Shard.
func (c *Client) Watch(ctx context.Context, request *WatchRequest) (*Inventory, error) {
	answer, err := c.call(ctx, &call{Watch: request})
	if err != nil {
		return nil, err
	}
	if answer.Inventory == nil {
		return nil, fmt.Errorf("shard %s sent no inventory", c.address)
	}
	return answer.Inventory, nil
}

// Close ends the idle connections, and the others when their calls return.
func (c *Client) Close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.dropIdle()
}

func (c *Client) call(ctx context.Context, message *call) (*result, error) {
	if deadline, ok := ctx.Deadline(); ok {
		message.Timeout = max(time.Until(deadline), 1)
	}
	answer, err := c.exchangeWithRetry(ctx, message)
	switch {
	case ctx.Err() != nil && (err != nil || answer.Error != nil):
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("calling shard %s: %w", c.address, err)
	case answer.Error != nil:
		return nil, answer.Error
	}
	return answer, nil
}

func (c *Client) exchangeWithRetry(ctx context.Context, message *call) (*result, error) {
	if idle := c.takeIdle(); idle != nil {
		answer, err := c.exchange(ctx, idle, message)
		if err == nil || ctx.Err() != nil {
			return answer, err
		}
		// The shard may have restarted since, and any call is safe to repeat.
		c.dropIdle()
	}
	fresh, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	return c.exchange(ctx, fresh, message)
}

func (c *Client) exchange(ctx context.Context, l *link, message *call) (answer *result, err error) {
	interrupted := make(chan error, 1)
	stop := context.AfterFunc(ctx, func() { interrupted <- l.interrupt(message) })
	defer func() {
		if !stop() {
			err = errors.Join(err, <-interrupted, l.conn.SetDeadline(time.Time{}))
		}
		if err == nil {
			c.keepIdle(l)
		} else {
			l.close()
		}
	}()
	if err := l.check(c.trust); err != nil {
		return nil, err
	}
	if err := send(l, message); err != nil {
		return nil, err
	}
	return receive[result](l, resultDecoding)
}

func (c *Client) dial(ctx context.Context) (*link, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", c.address)
	if err != nil {
		return nil, err
	}
	l := newLink(conn)
	stop := context.AfterFunc(ctx, l.close)
	err = c.upgrade(l)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		l.close()
		return nil, err
	}
	if c.trust != nil {
		// The handshake runs with the first call.
		l = newLink(tls.Client(conn, c.trust.TLS()))
	}
	return l, nil
}

func (c *Client) upgrade(l *link) error {
	request, err := http.NewRequest(http.MethodGet, "http://"+c.address+Path, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Connection", "Upgrade")
	request.Header.Set("Upgrade", protocolFor(c.trust))
	if err := request.Write(l.conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(l.reader, request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusSwitchingProtocols {
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 200))
		return errors.New(response.Status + ": " + strings.TrimSpace(string(reason)))
	}
	return nil
}

func (c *Client) takeIdle() *link {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.idle) == 0 {
		return nil
	}
	l := c.idle[len(c.idle)-1]
	c.idle = c.idle[:len(c.idle)-1]
	return l
}

func (c *Client) keepIdle(l *link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || len(c.idle) == maxIdle {
		l.close()
		return
	}
	l.idleSince = time.Now()
	c.idle = append(c.idle, l)
	// The oldest is first. Heartbeats bring the client here often enough.
	if l.idleSince.Sub(c.idle[0].idleSince) > idleTimeout {
		c.idle[0].close()
		c.idle = slices.Delete(c.idle, 0, 1)
	}
}

func (c *Client) dropIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range c.idle {
		l.close()
	}
	c.idle = nil
}

func protocolFor(trust Trust) string {
	if trust == nil {
		return plainProtocol
	}
	return secureProtocol
}

// interrupt makes a call's exchange end soon.
func (l *link) interrupt(message *call) error {
	if message.Ask == nil {
		l.close()
		return net.ErrClosed
	}
	if err := l.conn.SetDeadline(time.Now().Add(cancelTimeout)); err != nil {
		return err
	}
	_, err := l.conn.Write(make([]byte, lengthBytes))
	return err
}

// close skips TLS's close_notify, which would block on a peer that has stopped reading.
func (l *link) close() {
	conn := l.conn
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	_ = conn.Close()
}

// check finishes the handshake, and rejects a peer whose secret has since been revoked.
func (l *link) check(trust Trust) error {
	secure, ok := l.conn.(*tls.Conn)
	if !ok {
		return nil
	}
	if err := secure.Handshake(); err != nil {
		return err
	}
	return trust.Check(secure.ConnectionState())
}
