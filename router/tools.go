package router

import (
	"context"
	"io"

	"github.com/tine-search/tine/internal/client"
	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/mcp"
)

// ServeMCP speaks the Model Context Protocol to one agent, with a server's answers, until its input or the context ends.
func ServeMCP(ctx context.Context, server *client.Client, in io.ReadCloser, out io.Writer) error {
	return mcp.Serve(ctx, server, in, out)
}

// IssueToken makes a token for some repos, and adds it to a token file if one is named.
// Entry is a token file that holds it alone.
func IssueToken(file, name string, repos []string, rate float64) (secret, entry string, err error) {
	token := access.NewToken(name, repos, rate)
	alone, err := token.AppendTo(nil)
	if err == nil && file != "" {
		err = token.AddTo(file)
	}
	return token.Secret, string(alone), err
}
