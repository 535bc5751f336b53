package enginetest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/engine"
	"github.com/tine-search/tine/router/internal/fanout"
)

// repeatingCluster gives each reply many times, as many nodes would whose replies are each within a limit.
type repeatingCluster struct {
	fanout.Cluster
	times int
}

func (c repeatingCluster) Gather(ctx context.Context, request *wire.Request) ([]*wire.Reply, []int, error) {
	replies, missing, err := c.Cluster.Gather(ctx, request)
	return slices.Repeat(replies, c.times), missing, err
}

func TestTheRouterLimitsTheSumOfReplies(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.c": "int f;\n"})
	e := engine.New(repeatingCluster{r.fleet, wire.MaxListedFiles + 1})
	_, err := e.Tree(t.Context(), &api.TreeRequest{Repo: "r"})
	wantProblem(t, err, api.OverLimit, fmt.Sprint(wire.MaxListedFiles, " files"))

	e = engine.New(repeatingCluster{r.fleet, wire.MaxFoundSymbols + 1})
	_, err = e.Definition(t.Context(), &api.DefinitionRequest{Subject: api.Subject{Symbol: "f"}})
	wantProblem(t, err, api.OverLimit, fmt.Sprint(wire.MaxFoundSymbols, " symbols"))
}

func TestAShardLimitsItsSymbols(t *testing.T) {
	// The paths share one blob, so its symbols are decoded once and counted for each.
	const paths = 1000
	text := strings.Repeat("void f();\n", wire.MaxNamedSymbols/paths)
	files := map[string]string{"g.h": "void g();\n"}
	for i := range paths {
		files[fmt.Sprint(i, "/a.h")] = text
	}
	r := serveFiles(t, files)
	generation, err := r.fleet.Pin(t.Context(), r.at)
	check(t, err)
	lookUp := func(lookups ...wire.Lookup) error {
		_, _, err := r.fleet.Gather(t.Context(), &wire.Request{
			Generation: generation.Number, Slices: []int{0, 1}, Repos: roaring.BitmapOf(generation.Repos[0].ID),
			Symbols: &wire.SymbolsRequest{Lookups: lookups},
		})
		return err
	}
	lookups := slices.Repeat([]wire.Lookup{{Name: "f"}}, wire.MaxFoundSymbols/wire.MaxNamedSymbols)
	check(t, lookUp(lookups...))
	err = lookUp(append(lookups, wire.Lookup{Name: "g"})...)
	wantProblem(t, err, api.OverLimit, fmt.Sprint(wire.MaxFoundSymbols, " symbols"))
}

func TestOneNameHasALimitOfSymbols(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.h": strings.Repeat("int f;\n", wire.MaxNamedSymbols+1)})
	var err error
	allocated := allocatedBy(func() {
		_, err = r.Definition(t.Context(), &api.DefinitionRequest{Subject: api.Subject{Symbol: "f"}})
	})
	wantProblem(t, err, api.OverLimit, fmt.Sprint(wire.MaxNamedSymbols, " symbols"))
	if allocated > 50*wire.MaxNamedSymbols {
		t.Errorf("the refusal took %d bytes", allocated)
	}
}

func TestAnAnswerHasALimitOfSymbols(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.h": "void f();\nvoid f(int);\n", "b.h": "void f(char);\n"})
	r.MaxSymbols = 2
	request := &api.DefinitionRequest{Subject: api.Subject{Symbol: "f"}}
	_, err := r.Definition(t.Context(), request)
	wantProblem(t, err, api.OverLimit, "3 symbols, over the limit of 2")

	request.Filter = "path:a.h"
	if found, err := r.Definition(t.Context(), request); err != nil || len(found.Symbols) != 2 {
		t.Errorf("an answer at the limit gives %+v, %v", found, err)
	}
}
