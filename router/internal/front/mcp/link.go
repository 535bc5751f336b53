package mcp

import (
	"cmp"
	"context"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

const linkDescription = `Give the address of a file, some lines, a directory or a commit on the repo's code host, ` +
	`to cite it to a person.`

func (s *server) link(ctx context.Context, request *api.LinkRequest) (string, error) {
	link, err := s.service.Link(ctx, request)
	if err != nil {
		return "", err
	}
	return terminal.Safe(cmp.Or(link.URL, api.NoLink)) + "\n", nil
}
