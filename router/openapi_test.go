package router

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/testseed"
)

// A description is what the tests read of /openapi.json.
type description struct {
	Paths map[string]struct {
		Get  operation
		Post *operation
	}
	Components struct{ Schemas map[string]*jsonschema.Schema }
	resolved   map[*jsonschema.Schema]*jsonschema.Resolved
}

type operation struct {
	Parameters []struct {
		Name, Description string
		Required          bool
	}
	Responses map[string]struct {
		Content map[string]struct{ Schema *jsonschema.Schema }
	}
}

func describe(t tester, router *Router) *description {
	w := call(router, "", "/openapi.json", "")
	w.Body = bytes.NewBuffer(bytes.ReplaceAll(w.Body.Bytes(), []byte("#/components/schemas/"), []byte("#/$defs/")))
	described := decode[description](t, w)
	described.resolved = map[*jsonschema.Schema]*jsonschema.Resolved{}
	// Clients are told to expect new fields. This server must have none that it does not describe.
	for _, schema := range described.Components.Schemas {
		schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	return described
}

func (o *operation) draw(t *rapid.T) arguments {
	var parameters, required []string
	for _, parameter := range o.Parameters {
		parameters = append(parameters, parameter.Name)
		if parameter.Required {
			required = append(required, parameter.Name)
		}
	}
	return drawArguments(t, parameters, required)
}

func (d *description) validate(t tester, target string, w *httptest.ResponseRecorder) {
	path, _, _ := strings.Cut(target, "?")
	response := "200"
	mediaType := w.Header().Get("Content-Type")
	if w.Code != http.StatusOK {
		response = "default"
	}
	schema := d.Paths[path].Get.Responses[response].Content[mediaType].Schema
	if schema == nil || w.Code == http.StatusInternalServerError {
		t.Fatalf("%s: %d as %s is not described: %s", target, w.Code, mediaType, w.Body)
	}
	if schema.Format == "binary" {
		return
	}
	if d.resolved[schema] == nil {
		schema.Defs = d.Components.Schemas
		resolved, err := schema.Resolve(nil)
		check(t, err)
		d.resolved[schema] = resolved
	}
	for line := range bytes.Lines(w.Body.Bytes()) {
		var document any
		check(t, json.Unmarshal(line, &document))
		if err := d.resolved[schema].Validate(document); err != nil {
			t.Fatalf("%s: %s: %v", target, line, err)
		}
	}
}

func TestResponsesMatchTheOpenAPIDescription(t *testing.T) {
	router := newStore(t, rapid.Custom(drawRepos).Example(int(testseed.Seed(t)))).router(t, "")
	described := describe(t, router)
	answered := described.validateHistory(t)
	testseed.Check(t, func(t *rapid.T) {
		for _, path := range slices.Sorted(maps.Keys(described.Paths)) {
			item := described.Paths[path]
			given := item.Get.draw(t)
			target := path + "?" + given.encode()
			got := call(router, "", target, "")
			described.validate(t, target, got)
			answered[path] = answered[path] || got.Code == http.StatusOK

			// JSON cannot carry the last path, which is not UTF-8.
			body, err := json.Marshal(given)
			if item.Post != nil && err == nil && given["path"] != paths[len(paths)-1] {
				if posted := call(router, "", path, string(body)); normalized(posted) != normalized(got) {
					t.Fatalf("%s\nGET:  %s\nPOST: %s", target, normalized(got), normalized(posted))
				}
			}
		}
	})
	for path, item := range described.Paths {
		if !answered[path] {
			t.Errorf("%s never gave a 200", path)
		}
		for _, parameter := range item.Get.Parameters {
			if parameter.Description == "" {
				t.Errorf("%s: %s is not described", path, parameter.Name)
			}
		}
	}
}
