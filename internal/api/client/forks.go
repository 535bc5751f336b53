package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
)

// Base lists the other repos by their distance from one.
func (c *Client) Base(ctx context.Context, request *api.BaseRequest) (*api.Bases, error) {
	return call[api.Bases](ctx, c, "base", request)
}

// Patch says which repos have a change.
func (c *Client) Patch(ctx context.Context, request *api.PatchRequest) (*api.PatchPresence, error) {
	sent := *request
	sent.Series = nil
	sent.Diff, sent.DiffBase64 = encodeDiff(request.Diff, request.DiffBase64)
	for _, file := range request.Series {
		file.Diff, file.DiffBase64 = encodeDiff(file.Diff, file.DiffBase64)
		sent.Series = append(sent.Series, file)
	}
	return callLong[api.PatchPresence](ctx, c, "patch", &sent)
}

// encodeDiff returns a diff as text if JSON can carry that, and otherwise as bytes.
func encodeDiff(text string, raw []byte) (string, []byte) {
	if utf8.ValidString(text) {
		return text, raw
	}
	return "", []byte(text)
}

// Port lists what a repo's own code uses that changes between two releases.
func (c *Client) Port(ctx context.Context, request *api.PortRequest) (*api.Port, error) {
	return callLong[api.Port](ctx, c, "port", request)
}

// Rebase says how each of a repo's changed files would merge onto another release.
func (c *Client) Rebase(ctx context.Context, request *api.RebaseRequest) (*api.Rebase, error) {
	return callLong[api.Rebase](ctx, c, "rebase", request)
}

// callLong is call, and passes on the server's progress if the context has a listener.
func callLong[Response any](ctx context.Context, c *Client, route string, request api.Request) (*Response, error) {
	if !api.WantsProgress(ctx) {
		return call[Response](ctx, c, route, request)
	}
	answer := new(Response)
	err := c.readLines(ctx, route, request, "progress", func(line []byte) (isLast bool, err error) {
		if !bytes.HasPrefix(line, []byte(`{"progress":`)) {
			return true, json.Unmarshal(line, answer)
		}
		var report api.ProgressLine
		if err := json.Unmarshal(line, &report); err != nil {
			return false, fmt.Errorf("the answer of %s is not understood: %w", c.base.Redacted(), err)
		}
		api.ReportProgress(ctx, report.Progress.Stage, report.Progress.Done, report.Progress.Total)
		return false, nil
	})
	if err != nil {
		return nil, err
	}
	return answer, nil
}
