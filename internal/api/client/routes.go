package client

import (
	"context"
	"strconv"

	"github.com/tine-search/tine/internal/api"
)

// Search returns a page of the files that match a query.
func (c *Client) Search(ctx context.Context, request *api.SearchRequest) (*api.Page, error) {
	return call[api.Page](ctx, c, "search", request)
}

// Count counts a query's matches in each repo.
func (c *Client) Count(ctx context.Context, request *api.CountRequest) (*api.Counts, error) {
	return call[api.Counts](ctx, c, "count", request)
}

// References returns a page of the lines that name a subject.
func (c *Client) References(ctx context.Context, request *api.ReferencesRequest) (*api.Page, error) {
	return call[api.Page](ctx, c, "references", request)
}

// Definition returns a subject's definitions and declarations.
func (c *Client) Definition(ctx context.Context, request *api.DefinitionRequest) (*api.Symbols, error) {
	return call[api.Symbols](ctx, c, "definition", request)
}

// Hierarchy returns a subject's bases, derived classes and overrides.
func (c *Client) Hierarchy(ctx context.Context, request *api.HierarchyRequest) (*api.Hierarchy, error) {
	return call[api.Hierarchy](ctx, c, "hierarchy", request)
}

// Calls returns a subject's callers or callees.
func (c *Client) Calls(ctx context.Context, request *api.CallsRequest) (*api.Calls, error) {
	return call[api.Calls](ctx, c, "calls", request)
}

// Includes returns the files that include a file, or those that it includes.
func (c *Client) Includes(ctx context.Context, request *api.IncludesRequest) (*api.Includes, error) {
	return call[api.Includes](ctx, c, "includes", request)
}

// Resolution counts how many of each repo's names resolve.
func (c *Client) Resolution(ctx context.Context, request *api.ResolutionRequest) (*api.Resolution, error) {
	return call[api.Resolution](ctx, c, "resolution", request)
}

// Outline returns a file's symbols.
func (c *Client) Outline(ctx context.Context, request *api.OutlineRequest) (*api.Symbols, error) {
	return call[api.Symbols](ctx, c, "outline", request)
}

// Suggest completes a name.
func (c *Client) Suggest(ctx context.Context, request *api.SuggestRequest) (*api.Suggestions, error) {
	return call[api.Suggestions](ctx, c, "suggest", request)
}

// Record evaluates the TableGen records that a subject names.
func (c *Client) Record(ctx context.Context, request *api.RecordRequest) (*api.Records, error) {
	return call[api.Records](ctx, c, "record", request)
}

// Diagnostic finds the diagnostics whose format fits a message.
func (c *Client) Diagnostic(ctx context.Context, request *api.DiagnosticRequest) (*api.Diagnostics, error) {
	return call[api.Diagnostics](ctx, c, "diagnostic", request)
}

// Locate finds the files that the places in a text mean.
func (c *Client) Locate(ctx context.Context, request *api.LocateRequest) (*api.Places, error) {
	return call[api.Places](ctx, c, "locate", request)
}

// Compare returns a page of the repos, grouped by their text of a definition or a file.
func (c *Client) Compare(ctx context.Context, request *api.CompareRequest) (*api.Comparison, error) {
	return call[api.Comparison](ctx, c, "compare", request)
}

// CompareWhole joins the pages of a comparison, from that of the request on.
func (c *Client) CompareWhole(ctx context.Context, request *api.CompareRequest) (*api.Comparison, error) {
	whole, err := c.Compare(ctx, request)
	for rest := *request; err == nil && whole.Next != ""; {
		rest.Cursor = whole.Next
		before := whole.Variants
		if whole, err = c.Compare(ctx, &rest); err == nil {
			for i := range min(len(before), len(whole.Variants)) {
				whole.Variants[i].Diff = before[i].Diff + whole.Variants[i].Diff
				whole.Variants[i].Text = before[i].Text + whole.Variants[i].Text
			}
		}
	}
	return whole, err
}

// Diff returns a page of what one repo changes against another.
func (c *Client) Diff(ctx context.Context, request *api.DiffRequest) (*api.Diff, error) {
	return call[api.Diff](ctx, c, "diff", request)
}

// Versions lists the files whose path ends in that of the request, across repos.
func (c *Client) Versions(ctx context.Context, request *api.VersionsRequest) (*api.Versions, error) {
	return call[api.Versions](ctx, c, "versions", request)
}

// Tree lists a directory.
func (c *Client) Tree(ctx context.Context, request *api.TreeRequest) (*api.Tree, error) {
	return call[api.Tree](ctx, c, "tree", request)
}

// Repos lists the repos.
func (c *Client) Repos(ctx context.Context, request *api.ReposRequest) (*api.Repos, error) {
	return call[api.Repos](ctx, c, "repos", request)
}

// Skipped lists a repo's files whose content is not indexed.
func (c *Client) Skipped(ctx context.Context, request *api.SkippedRequest) (*api.Skipped, error) {
	return call[api.Skipped](ctx, c, "skipped", request)
}

// Status describes the cluster.
func (c *Client) Status(ctx context.Context, at *api.At) (*api.Status, error) {
	return call[api.Status](ctx, c, "status", at)
}

// File returns a file's bytes, or some of its lines.
func (c *Client) File(ctx context.Context, request *api.FileRequest) (*api.Content, error) {
	response, err := c.send(ctx, "file", request, "")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	content := &api.Content{Version: api.Version{
		FilePath: api.NewFilePath(request.Path), Repos: []string{request.Repo},
		SHA256: response.Header.Get(api.HeaderSHA256), Language: response.Header.Get(api.HeaderLanguage),
	}}
	// A proxy may have dropped these headers, and the bytes are good without them.
	content.Generation, _ = strconv.ParseUint(response.Header.Get(api.HeaderGeneration), 10, 64)
	content.Lines, _ = strconv.Atoi(response.Header.Get(api.HeaderLines))
	content.Size, _ = strconv.ParseInt(response.Header.Get(api.HeaderSize), 10, 64)
	if content.Bytes, err = c.read(response, "application/octet-stream"); err != nil {
		return nil, err
	}
	return content, nil
}

// Link returns the address of a place on a repo's code host.
func (c *Client) Link(ctx context.Context, request *api.LinkRequest) (*api.Link, error) {
	return call[api.Link](ctx, c, "link", request)
}
