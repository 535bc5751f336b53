package httpapi

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tine-search/tine/internal/api"
)

// A route is a path under api.Prefix.
type route struct {
	name, summary string
	// post adds a POST that takes the parameters as JSON, for queries too long for a URL.
	post bool
}

// register has huma describe a route and parse its parameters into a Q. Responses is what its 200 holds.
func register[Q any, P api.RequestPointer[Q]](s *Server, r route, responses map[string]*huma.MediaType, serve func(http.ResponseWriter, *http.Request, *Q)) {
	respond := func(ctx context.Context, question *Q) (*huma.StreamResponse, error) {
		exchangeOf(ctx).question = P(question)
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			request, w := humago.Unwrap(ctx)
			serve(w, request, question)
		}}, nil
	}
	operation := huma.Operation{
		OperationID: r.name, Method: http.MethodGet, Path: api.Prefix + "/" + r.name, Summary: r.summary,
		Responses: s.responses(responses),
	}
	huma.Register(s.api, operation, respond)
	if !r.post {
		return
	}
	operation.OperationID = r.name + "-post"
	operation.Method = http.MethodPost
	operation.Description = "The same as GET, for parameters too long for a URL."
	operation.MaxBodyBytes, operation.Responses = MaxBody, s.responses(responses)
	huma.Register(s.api, operation, func(ctx context.Context, input *struct{ Body Q }) (*huma.StreamResponse, error) {
		return respond(ctx, &input.Body)
	})
}

// An adapter puts huma's operations behind the server's guard.
type adapter struct{ *Server }

func (a adapter) Handle(operation *huma.Operation, handler func(huma.Context)) {
	route := strings.TrimPrefix(operation.Path, api.Prefix+"/")
	a.handle(operation.Method+" "+operation.Path, route, a.private(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := checkParameters(r.URL.RawQuery, operation); err != nil {
			fail(w, r, err)
			return
		}
		handler(restated{humago.NewContext(operation, r, w)})
	})))
}

// checkParameters refuses what huma would drop in silence. A misspelt or mangled filter must not widen an answer.
func checkParameters(rawQuery string, operation *huma.Operation) error {
	var seen uint64
	for pair := range strings.SplitSeq(rawQuery, "&") {
		if pair == "" {
			continue
		}
		name, value, hasValue := strings.Cut(pair, "=")
		i := slices.IndexFunc(operation.Parameters, func(p *huma.Param) bool { return p.Name == name })
		switch {
		case i < 0:
			return unknownParameter(name, operation)
		case seen&(1<<i) != 0:
			return api.Errorf(api.BadRequest, "%s is given twice; join filters with spaces, and roles with commas", name)
		case !hasValue && operation.Parameters[i].Schema.Type != huma.TypeBoolean:
			return api.Errorf(api.BadRequest, "%s has no value", name)
		}
		if _, err := url.QueryUnescape(value); err != nil {
			return api.Errorf(api.BadRequest, "%s is not URL-encoded: write a percent sign as %%25", name)
		}
		seen |= 1 << i
	}
	return nil
}

func unknownParameter(name string, operation *huma.Operation) error {
	if operation.Method == http.MethodPost {
		return api.Errorf(api.BadRequest, "a POST takes its parameters in the body, not in the URL")
	}
	names := make([]string, len(operation.Parameters))
	for i, parameter := range operation.Parameters {
		names[i] = parameter.Name
	}
	slices.Sort(names)
	return api.Errorf(api.BadRequest, "unknown parameter %.40q; this route takes %s", name, strings.Join(names, ", "))
}
