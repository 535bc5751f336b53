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

// openAPIConfig starts the OpenAPI description. Huma's own pages are left out, since they load from other hosts.
func (s *Server) openAPIConfig() huma.Config {
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info: &huma.Info{
				Title:   "Tine",
				Version: "1",
				Description: "Search and cross-references over many forks of one code base. " +
					"Later versions may add fields to any response.",
				License: &huma.License{Name: "Apache-2.0", Identifier: "Apache-2.0"},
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
		Transformers: []huma.Transformer{convertHumaError},
	}
}

func schemaOf[T any](s *Server) *huma.Schema {
	return s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

func jsonContent[Response any](s *Server) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{"application/json": {Schema: schemaOf[Response](s)}}
}

func binaryContent() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{octetStream: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
}

// streamContent describes a response that is one JSON document or, with stream=true, lines of Entry.
func streamContent[Response, Entry any](s *Server) map[string]*huma.MediaType {
	content := jsonContent[Response](s)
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
		"ETag":              text("Set on a GET that depends only on its generation. Send it back as If-None-Match."),
	}
	if content[octetStream] != nil {
		headers[api.HeaderGeneration] = text("The generation that the file comes from.")
		headers[api.HeaderLines] = text("The number of lines in the whole file.")
		headers[api.HeaderSize] = text("The size of the whole file, in bytes.")
		headers[api.HeaderSHA256] = text("The hash of the whole file.")
		headers[api.HeaderLanguage] = text("The language of the file.")
	}
	problem := map[string]*huma.MediaType{problemJSON: {Schema: schemaOf[api.ProblemDocument](s)}}
	return map[string]*huma.Response{
		"200":     {Description: "Success.", Content: content, Headers: headers},
		"default": {Description: "An error.", Content: problem},
	}
}

// addOpenAPI serves the description, and must be called after addRoutes. It reveals no repo, so it needs no token.
func (s *Server) addOpenAPI() {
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
	s.serveCached("/openapi.json", "application/json", func() ([]byte, error) { return json.Marshal(description) })
	s.serveCached("/openapi-3.0.json", "application/json", description.Downgrade)
	s.serveCached("/docs", "text/html; charset=utf-8", func() ([]byte, error) { return docsPage(description) })
}

func neverNull(schema *huma.Schema) {
	for ; schema != nil; schema = schema.Items {
		schema.Nullable = false
	}
}

func (s *Server) serveCached(path, contentType string, render func() ([]byte, error)) {
	render = sync.OnceValues(render)
	s.handle("GET "+path, "docs", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := render()
		if err != nil {
			writeProblem(w, r, err)
			return
		}
		const policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
		w.Header().Set("Content-Security-Policy", policy)
		writeBody(w, contentType, body)
	}))
}
