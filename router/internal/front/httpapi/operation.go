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

// register adds a route under api.Prefix. Huma parses its parameters into a Request, and adds it to the OpenAPI
// description with content as its 200 response.
func register[Request any, P api.RequestPointer[Request]](
	s *Server, route, summary string, content map[string]*huma.MediaType,
	serve func(http.ResponseWriter, *http.Request, P),
) {
	handleGet := func(ctx context.Context, request *Request) (*huma.StreamResponse, error) {
		stateOf(ctx).request = P(request)
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, w := humago.Unwrap(ctx)
			serve(w, r, request)
		}}, nil
	}
	operation := huma.Operation{
		OperationID: route,
		Method:      http.MethodGet,
		Path:        api.Prefix + "/" + route,
		Summary:     summary,
		Responses:   s.responses(content),
	}
	huma.Register(s.api, operation, handleGet)
	if !api.AcceptsPost(route) {
		return
	}
	handlePost := func(ctx context.Context, input *struct{ Body Request }) (*huma.StreamResponse, error) {
		return handleGet(ctx, &input.Body)
	}
	operation.OperationID = route + "-post"
	operation.Method = http.MethodPost
	operation.Description = "The same as GET, for parameters too long for a URL."
	operation.MaxBodyBytes = maxBodyOf(route)
	operation.Responses = s.responses(content)
	huma.Register(s.api, operation, handlePost)
}

func maxBodyOf(route string) int64 {
	if route == "patch" {
		return MaxPatchBody
	}
	return MaxBody
}

// An adapter registers huma's operations on the server's mux, behind authentication.
type adapter struct{ *Server }

func (a adapter) Handle(operation *huma.Operation, handler func(huma.Context)) {
	route := strings.TrimPrefix(operation.Path, api.Prefix+"/")
	serve := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := checkParameters(r.URL.RawQuery, operation); err != nil {
			writeProblem(w, r, err)
			return
		}
		r.URL.RawQuery = joinRepeated(r.URL.RawQuery)
		handler(problemContext{humago.NewContext(operation, r, w)})
	})
	a.handle(operation.Method+" "+operation.Path, route, a.requireAuth(serve))
}

// checkParameters rejects the unknown, repeated and malformed parameters that huma would ignore.
// Otherwise a misspelt filter would silently return too much.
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
		case seen&(1<<i) != 0 && operation.Parameters[i].Schema.Type != huma.TypeArray:
			return api.Errorf(api.BadRequest, "%s is given twice; join filters with spaces", name)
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

// joinRepeated turns field=a&field=b into field=a,b, which is how huma reads a list.
func joinRepeated(rawQuery string) string {
	var names []string
	values := map[string][]string{}
	for pair := range strings.SplitSeq(rawQuery, "&") {
		name, _, _ := strings.Cut(pair, "=")
		if values[name] == nil {
			names = append(names, name)
		} else {
			pair = strings.TrimPrefix(pair, name+"=")
		}
		values[name] = append(values[name], pair)
	}
	var pairs []string
	for _, name := range names {
		if name != "" {
			pairs = append(pairs, strings.Join(values[name], ","))
		}
	}
	return strings.Join(pairs, "&")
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
	known := strings.Join(names, ", ")
	return api.Errorf(api.BadRequest, "unknown parameter %.40q; this route takes %s", name, known)
}
