package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/dustin/go-humanize"

	"github.com/tine-search/tine/internal/api"
)

const problemJSON = "application/problem+json"

// A problemKind is the HTTP status of an api.Problem, with its title and its explanation in /docs.
type problemKind struct {
	Status  int
	Title   string
	Meaning string
}

var problems = map[api.Problem]problemKind{
	api.BadQuery:         {400, "Bad query", "The query or filter is invalid. offset is the byte of the error."},
	api.BadRequest:       {400, "Bad request", "A parameter is unknown, missing or invalid."},
	api.BadCursor:        {400, "Bad cursor", "The cursor is damaged, or belongs to another request."},
	api.OverLimit:        {400, "Over a limit", "The request exceeds a documented limit."},
	api.Unauthorized:     {401, "Unauthorized", "The token is missing, unknown or revoked."},
	api.Forbidden:        {403, "Forbidden", "The user, Host or Origin is not allowed."},
	api.NotFound:         {404, "Not found", "There is no such repo, file, symbol or route."},
	api.MethodNotAllowed: {405, "Method not allowed", "The route does not take this method."},
	api.GenerationGone:   {410, "Generation gone", "The generation is no longer served. Retry without the cursor."},
	api.BodyTooLarge:     {413, "Body too large", "The request body exceeds its limit."},
	api.RateLimited:      {429, "Rate limited", "The token is over its rate limit. Wait for Retry-After."},
	api.Internal:         {500, "Internal error", "The server failed. Search its log for the request id."},
	api.NotReady:         {503, "Not ready", "The generation is not served yet, or history is unavailable. Try again."},
	api.Incomplete:       {503, "Incomplete", "Some slices cannot be searched: see missing. Retry, or set partial."},
	api.Overloaded:       {503, "Overloaded", "The shards are too busy. Try again."},
	api.TimedOut:         {504, "Timed out", "The request took longer than its time limit."},
}

// Describe returns the HTTP status of a problem, and its title.
func Describe(problem api.Problem) (status int, title string) {
	return problems[problem].Status, problems[problem].Title
}

// writeProblem responds with an error's problem document.
func writeProblem(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(r.Context().Err(), context.Canceled) {
		w.WriteHeader(statusClientClosedRequest)
		return
	}
	document := recordProblem(r.Context(), err)
	w.Header().Set("Content-Type", problemJSON)
	w.Header().Set("Cache-Control", "no-store")
	switch document.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="tine"`)
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", strconv.Itoa(stateOf(r.Context()).caller.RetryAfter()))
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(document.Status)
	_ = json.NewEncoder(w).Encode(document)
}

// recordProblem converts an error to a problem document, and records it for the log and the metrics.
func recordProblem(ctx context.Context, err error) *api.ProblemDocument {
	state := stateOf(ctx)
	failure, known := errors.AsType[*api.Error](err)
	if !known || problems[failure.Problem].Status == 0 {
		failure = &api.Error{Problem: api.Internal, Detail: err.Error()}
	}
	detail := failure.Detail
	if failure.Problem == api.Internal {
		state.server.config.Logger.Error("request failed", "request_id", state.id, "error", err)
		if api.ScopeOf(ctx) != nil {
			// The text of an unexpected error might name a repo that the caller may not see.
			detail = "the server failed; its log has the cause"
		}
	}
	state.problem = failure.Problem
	kind := problems[failure.Problem]
	return &api.ProblemDocument{
		Type: failure.Problem.Type(), Title: kind.Title, Status: kind.Status, Detail: detail,
		Offset: failure.Offset, Missing: failure.Missing, Suggestion: failure.Suggestion, RequestID: state.id,
	}
}

// convertHumaError is a huma.Transformer that turns huma's validation errors into problem documents.
func convertHumaError(ctx huma.Context, _ string, body any) (any, error) {
	humaError, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	var reasons []string
	for _, detail := range humaError.Errors[:min(len(humaError.Errors), 5)] {
		name := strings.TrimPrefix(strings.TrimPrefix(detail.Location, "query."), "body.")
		reasons = append(reasons, truncate(strings.TrimPrefix(name+": "+detail.Message, ": ")))
	}
	switch {
	case humaError.Status == http.StatusRequestEntityTooLarge:
		limit := humanize.IBytes(uint64(ctx.Operation().MaxBodyBytes))
		tooLarge := api.Errorf(api.BodyTooLarge, "the body is over the limit of %s", limit)
		return recordProblem(ctx.Context(), tooLarge), nil
	case humaError.Status == http.StatusUnsupportedMediaType:
		reasons = []string{`the body must be JSON, sent with "Content-Type: application/json"`}
	case len(reasons) == 0:
		reasons = []string{humaError.Detail}
	}
	return recordProblem(ctx.Context(), api.Errorf(api.BadRequest, "%s", strings.Join(reasons, "; "))), nil
}

// A problemContext replaces huma's status with that of the document that convertHumaError made.
type problemContext struct{ humaContext }

type humaContext = huma.Context

func (c problemContext) SetStatus(status int) {
	if problem := stateOf(c.Context()).problem; problem != "" {
		status = problems[problem].Status
	}
	c.humaContext.SetStatus(status)
}

// SetReadDeadline leaves a body's deadline to the server, which has one for all routes.
func (problemContext) SetReadDeadline(time.Time) error { return nil }

func (c problemContext) Unwrap() huma.Context { return c.humaContext }
