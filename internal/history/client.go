package history

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
)

// A Cluster is what a Client needs of membership.Gossip.
type Cluster interface {
	Members() (members []membership.Member, changed <-chan struct{})
	HasSeen(role string) bool
	Trust() wire.Trust
}

// A Client is the Backend of a router. It calls the cluster's history processes in turn, until one has the answer.
type Client struct {
	cluster Cluster
	log     *slog.Logger
	http    http.Client
}

// NewClient connects only when it is used.
func NewClient(cluster Cluster, log *slog.Logger) *Client {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		dialer := &net.Dialer{Timeout: dialTimeout}
		if trust := cluster.Trust(); trust != nil {
			return (&tls.Dialer{NetDialer: dialer, Config: trust.TLS()}).DialContext(ctx, network, address)
		}
		return dialer.DialContext(ctx, network, address)
	}
	transport := &http.Transport{DialContext: dial, MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute}
	return &Client{cluster: cluster, log: log, http: http.Client{Transport: transport}}
}

// Log implements Backend.
func (c *Client) Log(ctx context.Context, request *LogRequest) (*LogReply, error) {
	return callAny[LogReply](ctx, c, "log", request)
}

// Blame implements Backend.
func (c *Client) Blame(ctx context.Context, request *BlameRequest) (*api.Blame, error) {
	return callAny[api.Blame](ctx, c, "blame", request)
}

// Commit implements Backend.
func (c *Client) Commit(ctx context.Context, request *CommitRequest) (*CommitReply, error) {
	return callAny[CommitReply](ctx, c, "commit", request)
}

func callAny[Reply, Request any](ctx context.Context, c *Client, kind string, request *Request) (*Reply, error) {
	var unavailable, notFound error
	members, _ := c.cluster.Members()
	for _, member := range members {
		if member.Role != membership.RoleHistory {
			continue
		}
		calling, stop := c.whileMember(ctx, member.Name)
		reply, err := call[Reply](calling, c, member.Address, kind, request)
		stop()
		switch failure, _ := errors.AsType[*api.Error](err); {
		case err == nil:
			return reply, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case failure == nil:
			c.log.Warn("cannot reach the history process", "node", member.Name, "error", err)
			unavailable = errDown
		case failure.Problem == api.NotFound:
			notFound = err
		case failure.Problem == api.NotReady:
			unavailable = err
		default:
			return nil, err
		}
	}
	if c.cluster.HasSeen(membership.RoleHistory) {
		return nil, cmp.Or(unavailable, notFound, errDown)
	}
	return nil, api.Errorf(api.NotFound, "no history process is in the cluster: it is down, or was never set up. "+
		"Run 'tine sync' with --history-listen and --join, and set 'history: true' in its sync file")
}

var errDown error = api.Errorf(api.NotReady,
	"history is unavailable, because the history process ('tine sync --history-listen') is down; search still works")

// whileMember returns a context that ends when a node leaves the cluster, as one that hangs soon does.
func (c *Client) whileMember(ctx context.Context, name string) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for {
			members, changed := c.cluster.Members()
			if !slices.ContainsFunc(members, func(member membership.Member) bool { return member.Name == name }) {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, cancel
}
