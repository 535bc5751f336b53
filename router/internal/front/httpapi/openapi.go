package httpapi

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tine-search/tine/internal/api"
)

// describe starts the OpenAPI description. Huma's own pages are left out, since they load from other hosts.
func (s *Server) describe() huma.Config {
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info: &huma.Info{
				Title: "Tine", Version: "1",
				Description: "Search and cross-references over many forks of one code base. Later versions may add fields to any answer.",
				License:     &huma.License{Name: "Apache-2.0", Identifier: "Apache-2.0"},
			},
			Components: &huma.Components{
				Schemas: huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer),
				SecuritySchemes: map[string]*huma.SecurityScheme{
					"token": {Type: "http", Scheme: "bearer", Description: "Needed where the server has a token file."},
				},
			},
			Security: []map[string][]string{{"token": {}}, {}},
		},
		Formats:      huma.DefaultFormats,
		Transformers: []huma.Transformer{restate},
	}
}

func schemaOf[T any](s *Server) *huma.Schema {
	return s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

func documentOf[A any](s *Server) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{"application/json": {Schema: schemaOf[A](s)}}
}

// streamOf describes an answer that is a document A or, as a stream, lines of Entry.
func streamOf[A, Entry any](s *Server) map[string]*huma.MediaType {
	content := documentOf[A](s)
	content[ndjson] = &huma.MediaType{Schema: &huma.Schema{
		Description: "With stream=true, each line is one of these. A stream whose last line lacks done has failed.",
		OneOf:       []*huma.Schema{schemaOf[Entry](s), schemaOf[api.StreamEnd](s), schemaOf[api.StreamFailure](s)},
	}}
	return content
}

func (s *Server) responses(content map[string]*huma.MediaType) map[string]*huma.Response {
	text := func(description string) *huma.Param {
		return &huma.Param{Description: description, Schema: &huma.Schema{Type: huma.TypeString}}
	}
	headers := map[string]*huma.Param{
		api.HeaderRequestID: text("The id that the request gave, or a new one."),
		"ETag":              text("On a GET whose answer follows from its generation. Send it back as If-None-Match."),
	}
	if content[inertType] != nil {
		headers[api.HeaderGeneration] = text("The generation that the file comes from.")
		headers[api.HeaderLines] = text("The lines of the whole file.")
		headers[api.HeaderSize] = text("The bytes of the whole file.")
		headers[api.HeaderSHA256] = text("The hash of the whole file.")
		headers[api.HeaderLanguage] = text("The language of the file.")
	}
	return map[string]*huma.Response{
		"200":     {Description: "The answer.", Content: content, Headers: headers},
		"default": {Description: "An error.", Content: map[string]*huma.MediaType{problemJSON: {Schema: schemaOf[api.ProblemDocument](s)}}},
	}
}

// addDescription serves the description once every route is in it. It holds nothing of the store, so it is public.
func (s *Server) addDescription() {
	description := s.api.OpenAPI()
	schemas := description.Components.Schemas.Map()
	delete(schemas, "ErrorModel")
	delete(schemas, "ErrorDetail")
	for name, schema := range schemas {
		if !strings.HasSuffix(name, "Request") {
			schema.AdditionalProperties = nil
		}
		for _, property := range schema.Properties {
			neverNull(property)
		}
	}
	for _, item := range description.Paths {
		for _, parameter := range item.Get.Parameters {
			neverNull(parameter.Schema)
		}
	}
	s.serveOnce("/openapi.json", "application/json", func() ([]byte, error) { return json.Marshal(description) })
	s.serveOnce("/openapi-3.0.json", "application/json", description.Downgrade)
	s.serveOnce("/docs", "text/html; charset=utf-8", func() ([]byte, error) { return referencePage(description) })
}

func neverNull(schema *huma.Schema) {
	for ; schema != nil; schema = schema.Items {
		schema.Nullable = false
	}
}

func (s *Server) serveOnce(path, contentType string, render func() ([]byte, error)) {
	render = sync.OnceValues(render)
	s.handle("GET "+path, "docs", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := render()
		if err != nil {
			fail(w, r, err)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		writeBody(w, contentType, body)
	}))
}
