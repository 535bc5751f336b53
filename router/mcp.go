package router

import (
	"context"
	"io"

	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/router/internal/front/mcp"
)

// ServeMCP serves the MCP tools to one agent, backed by a server, until the input or the context ends.
func ServeMCP(ctx context.Context, server *client.Client, in io.ReadCloser, out io.Writer) error {
	return mcp.Serve(ctx, server, in, out)
}
