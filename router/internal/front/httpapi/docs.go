package httpapi

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tine-search/tine/internal/api"
)

//go:embed docs.html
var docsTemplate string

// docsPage shows the OpenAPI description as one page without scripts.
func docsPage(description *huma.OpenAPI) ([]byte, error) {
	page, err := template.New("").Funcs(template.FuncMap{
		"base": path.Base, "exampleURL": exampleURL, "has": slices.Contains[[]string],
	}).Parse(docsTemplate)
	if err != nil {
		return nil, err
	}
	schemas := maps.Clone(description.Components.Schemas.Map())
	maps.DeleteFunc(schemas, func(name string, _ *huma.Schema) bool { return strings.HasSuffix(name, "Request") })
	order := slices.SortedFunc(maps.Keys(problems), func(a, b api.Problem) int {
		return cmp.Or(cmp.Compare(problems[a].Status, problems[b].Status), cmp.Compare(a, b))
	})
	var rendered bytes.Buffer
	err = page.Execute(&rendered, struct {
		*huma.OpenAPI
		Schemas  map[string]*huma.Schema
		Order    []api.Problem
		Problems map[api.Problem]problemKind
	}{description, schemas, order, problems})
	return rendered.Bytes(), err
}

func exampleURL(operation *huma.Operation) string {
	values := url.Values{}
	for _, parameter := range operation.Parameters {
		if examples := parameter.Schema.Examples; len(examples) > 0 {
			values.Set(parameter.Name, fmt.Sprint(examples[0]))
		}
	}
	return (&url.URL{Path: operation.Path, RawQuery: values.Encode()}).String()
}
