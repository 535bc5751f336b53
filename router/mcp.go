package router

import (
	"context"
	"io"

	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/router/internal/front/mcp"
)

// ServeMCP speaks the Model Context Protocol to one agent, with a server's answers, until its input or the context ends.
func ServeMCP(ctx context.Context, server *client.Client, in io.ReadCloser, out io.Writer) error {
	return mcp.Serve(ctx, server, in, out)
}
