package client

import (
	"context"

	"github.com/tine-search/tine/internal/api"
)

// Log returns a page of commits.
func (c *Client) Log(ctx context.Context, request *api.LogRequest) (*api.Log, error) {
	return call[api.Log](ctx, c, "log", request)
}

// Blame says which commit last changed each line of a file.
func (c *Client) Blame(ctx context.Context, request *api.BlameRequest) (*api.Blame, error) {
	return call[api.Blame](ctx, c, "blame", request)
}

// Commit returns a commit, and the repos that have it.
func (c *Client) Commit(ctx context.Context, request *api.CommitRequest) (*api.CommitDetails, error) {
	return call[api.CommitDetails](ctx, c, "commit", request)
}
