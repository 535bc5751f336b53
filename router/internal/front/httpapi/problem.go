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

	"github.com/tine-search/tine/internal/api"
)

const problemJSON = "application/problem+json"

// A problemKind is how HTTP shows an api.Problem.
type problemKind struct {
	Status  int
	Title   string
	Meaning string
}

var problems = map[api.Problem]problemKind{
	api.BadQuery:         {400, "Bad query", "The query or filter is wrong. offset says where."},
	api.BadRequest:       {400, "Bad request", "A parameter is unknown, missing or wrong."},
	api.BadCursor:        {400, "Bad cursor", "The cursor is damaged, or belongs to another question."},
	api.OverLimit:        {400, "Over a limit", "The request passes a stated limit."},
	api.Unauthorized:     {401, "Unauthorized", "The token is missing, unknown or revoked."},
	api.Forbidden:        {403, "Forbidden", "The user, Host or Origin is not allowed."},
	api.NotFound:         {404, "Not found", "There is no such repo, file, symbol or route."},
	api.MethodNotAllowed: {405, "Method not allowed", "The route does not take this method."},
	api.GenerationGone:   {410, "Generation gone", "The generation is no longer served. Start again without the cursor."},
	api.BodyTooLarge:     {413, "Body too large", "The body passes its limit."},
	api.RateLimited:      {429, "Rate limited", "The token is over its rate. Wait for Retry-After."},
	api.Internal:         {500, "Internal error", "The server failed. Its log has the request id."},
	api.NotReady:         {503, "Not ready", "The generation is not served yet. Try again."},
	api.Incomplete:       {503, "Incomplete", "The slices in missing cannot be searched. Try again, or accept a partial answer."},
	api.Overloaded:       {503, "Overloaded", "The shards are too busy. Try again."},
	api.TimedOut:         {504, "Timed out", "The answer took longer than its time limit."},
}

// Describe returns the HTTP status of a problem, and its title.
func Describe(problem api.Problem) (status int, title string) {
	return problems[problem].Status, problems[problem].Title
}

// fail answers with the problem document of an error.
func fail(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(r.Context().Err(), context.Canceled) {
		w.WriteHeader(statusHungUp)
		return
	}
	document := report(r.Context(), err)
	w.Header().Set("Content-Type", problemJSON)
	w.Header().Set("Cache-Control", "no-store")
	switch document.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="tine"`)
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", strconv.Itoa(exchangeOf(r.Context()).caller.RetryAfter()))
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(document.Status)
	_ = json.NewEncoder(w).Encode(document)
}

// report makes an error's document and notes it for the log and the metrics.
func report(ctx context.Context, err error) *api.ProblemDocument {
	x := exchangeOf(ctx)
	failure, known := errors.AsType[*api.Error](err)
	if !known || problems[failure.Problem].Status == 0 {
		failure = &api.Error{Problem: api.Internal, Detail: err.Error()}
	}
	detail := failure.Detail
	if failure.Problem == api.Internal {
		x.server.config.Logger.Error("request failed", "request_id", x.id, "error", err)
		if api.ScopeOf(ctx) != nil {
			// Nobody chose the words of an unforeseen error, so they might name a hidden repo.
			detail = "the server failed; its log has the cause"
		}
	}
	x.problem = failure.Problem
	kind := problems[failure.Problem]
	return &api.ProblemDocument{
		Type: failure.Problem.Type(), Title: kind.Title, Status: kind.Status, Detail: detail,
		Offset: failure.Offset, Missing: failure.Missing, RequestID: x.id,
	}
}

// restate is a huma.Transformer that turns huma's own refusals of parameters and bodies into our documents.
func restate(ctx huma.Context, _ string, body any) (any, error) {
	refusal, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	var reasons []string
	for _, detail := range refusal.Errors[:min(len(refusal.Errors), 5)] {
		name := strings.TrimPrefix(strings.TrimPrefix(detail.Location, "query."), "body.")
		reasons = append(reasons, clip(strings.TrimPrefix(name+": "+detail.Message, ": ")))
	}
	switch {
	case refusal.Status == http.StatusRequestEntityTooLarge:
		return report(ctx.Context(), api.Errorf(api.BodyTooLarge, "the body is over the limit of %d KiB", MaxBody>>10)), nil
	case refusal.Status == http.StatusUnsupportedMediaType:
		reasons = []string{`the body must be JSON, sent with "Content-Type: application/json"`}
	case len(reasons) == 0:
		reasons = []string{refusal.Detail}
	}
	return report(ctx.Context(), api.Errorf(api.BadRequest, "%s", strings.Join(reasons, "; "))), nil
}

// A restated context sends the status of the document that restate made, where huma would send its own.
type restated struct{ humaContext }

type humaContext = huma.Context

func (c restated) SetStatus(status int) {
	if problem := exchangeOf(c.Context()).problem; problem != "" {
		status = problems[problem].Status
	}
	c.humaContext.SetStatus(status)
}

// SetReadDeadline leaves a body's deadline to the server, which has one for all routes.
func (restated) SetReadDeadline(time.Time) error { return nil }

func (c restated) Unwrap() huma.Context { return c.humaContext }
