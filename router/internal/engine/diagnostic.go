package engine

import (
	"cmp"
	"context"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref/diagnostic"
)

const (
	// maxMessageBytes allows for an error about templates, with the source line after it.
	maxMessageBytes    = 32 << 10
	defaultDiagnostics = 50
)

// Diagnostic finds the diagnostics whose format fits a message.
func (e *Engine) Diagnostic(ctx context.Context, request *api.DiagnosticRequest) (*api.Diagnostics, error) {
	hash := paging.HashQuery("diagnostic", request.Text, request.Repo, request.Filter)
	asked := api.ListPaging{Limit: cmp.Or(request.Limit, defaultDiagnostics), Cursor: request.Cursor}
	page, err := paging.NewList(hash, request.At, asked, api.MaxPageSymbols)
	if err != nil {
		return nil, err
	}
	s, err := e.beginDiagnostic(ctx, page.At, request)
	if err != nil {
		return nil, err
	}
	found, err := s.index.Diagnostics(ctx, diagnostic.ParseMessage(request.Text), s.Selected)
	if err != nil {
		return nil, err
	}
	answer := &api.Diagnostics{Symbols: []api.Diagnostic{}}
	list := &symbolList{}
	for i := range found {
		d := &found[i]
		m, passes := s.filterMatch(d.Match, s.filter.Filters)
		if passes && list.add(&m, 0, d.Format.Text) == len(answer.Symbols) {
			listed := api.Diagnostic{Format: d.Format.Text, Severity: d.Printed, Spelling: d.CxxName}
			answer.Symbols = append(answer.Symbols, listed)
		}
	}
	rest := answer.Symbols[min(page.Offset(), len(answer.Symbols)):]
	answer.Next = list.keep(page, s.Coverage())
	answer.Symbols = rest[:len(list.symbols)]
	answer.More = len(rest) > len(answer.Symbols)
	symbols, err := s.finish(ctx, list)
	if err != nil {
		return nil, err
	}
	for i := range symbols {
		answer.Symbols[i].Symbol = symbols[i]
		answer.Symbols[i].Parent = "" // It only kept apart the repos whose formats differ.
	}
	answer.Coverage = s.Coverage()
	return answer, nil
}

// beginDiagnostic checks a request, and selects its repos.
func (e *Engine) beginDiagnostic(ctx context.Context, at api.At, request *api.DiagnosticRequest) (*subject, error) {
	switch {
	case strings.TrimSpace(request.Text) == "":
		return nil, api.Errorf(api.BadRequest, "give a message, such as \"use of undeclared identifier 'x'\"")
	case len(request.Text) > maxMessageBytes:
		return nil, api.Errorf(api.OverLimit, "the message is over the limit of %d bytes", maxMessageBytes)
	}
	r, err := pinned.Begin(ctx, e.cluster, at, request.Partial)
	if err != nil {
		return nil, err
	}
	s, err := e.newSubject(r, request.Repo, request.Filter)
	if err != nil {
		return nil, err
	}
	return s, s.refuseNotIn()
}
