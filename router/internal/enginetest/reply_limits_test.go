package enginetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
)

func TestNamesWithVeryManySymbolsTakeTurns(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.h": strings.Repeat("extern int f;\n", wire.SmallNamedSymbols+1) + "int g;\n"})
	turns := admit.NewLimiter("large requests", 1, 0, 0)
	define := func(name string) (end func(), err error) {
		ctx, end := admit.WithTurn(t.Context(), turns)
		t.Cleanup(end)
		_, err = r.Definition(ctx, &api.DefinitionRequest{Subject: api.Subject{Symbol: name}})
		return end, err
	}
	check(t, turns.Acquire(t.Context()))
	var err error
	if allocated := allocatedBy(func() { _, err = define("f") }); allocated > 100*wire.SmallNamedSymbols {
		t.Errorf("a request took %d bytes before its turn", allocated)
	}
	wantProblem(t, err, api.Overloaded, "large requests")
	turns.Release()

	end, err := define("f")
	check(t, err)
	_, err = define("f") // Its symbols are cached by now.
	wantProblem(t, err, api.Overloaded, "large requests")
	_, err = define("g")
	check(t, err)
	end()
	_, err = define("f")
	check(t, err)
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

func TestLargePatchesTakeTurns(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.c": "int a;\n"})
	turns := admit.NewLimiter("large requests", 1, 0, 0)
	check(t, turns.Acquire(t.Context()))
	ctx, end := admit.WithTurn(t.Context(), turns)
	defer end()
	adding := func(lines int) *api.PatchRequest {
		request := new(api.PatchRequest)
		request.Diff = diffOf(nil, map[string]string{"b.c": strings.Repeat("int b;\n", lines)})
		return request
	}
	_, err := r.Patch(ctx, adding(10))
	check(t, err)
	_, err = r.Patch(ctx, adding(200_000))
	wantProblem(t, err, api.Overloaded, "large requests")
}

func TestAnalysesOfLargeFilesTakeTurns(t *testing.T) {
	comments := strings.Repeat("// "+strings.Repeat("-", 1020)+"\n", 8<<10)
	r := serveFiles(t, map[string]string{"a.c": "int x;\nint f(void) { return x; }\n" + comments})
	turns := admit.NewLimiter("large requests", 1, 0, 0)
	check(t, turns.Acquire(t.Context()))
	ctx, end := admit.WithTurn(t.Context(), turns)
	defer end()
	request := &api.DefinitionRequest{Subject: api.Subject{Repo: "r", Path: "a.c", Line: 2, Column: 22}}
	_, err := r.Definition(ctx, request)
	wantProblem(t, err, api.Overloaded, "large requests")
	turns.Release()
	found, err := r.Definition(ctx, request)
	check(t, err)
	if len(found.Symbols) != 1 || found.Symbols[0].Confidence != api.Resolved {
		t.Errorf("got %+v", found.Symbols)
	}
}
