package main

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/query"
)

// definitions counts a use as right if the true definition or declaration is among the results with the first one's
// qualified name. For a file's own name, they must all be in that file.
func (s *scorer) definitions(ctx context.Context) error {
	rows, err := readRows(s.truth, "definitions.tsv")
	if err != nil {
		return err
	}
	var all, resolved tally
	categories := map[string]*tally{}
	for _, r := range rows {
		answer, err := harness.Get[api.Symbols](ctx, s.server, "definition", r.subject(s.cxxRepo, ""))
		if err != nil {
			return err
		}
		isRight := false
		inOtherFile := false
		first := api.Symbol{Name: "nothing"}
		if len(answer.Symbols) > 0 {
			first = answer.Symbols[0]
		}
		for _, symbol := range answer.Symbols {
			if symbol.Name == first.Name {
				isRight = isRight || placeOf(&symbol) == r.place("def_") || placeOf(&symbol) == r.place("decl_")
				inOtherFile = inOtherFile || r["category"] == "file_static" && symbol.Path != r["decl_path"]
			}
		}
		isRight = isRight && !inOtherFile
		if !isRight || first.Confidence != api.Resolved {
			s.miss("definition right=%t %s:%s %s %s: %s (%s) at %s, true %s",
				isRight, r.place(""), r["column"], r["name"], r["category"],
				first.Name, first.Confidence, placeOf(&first), r.place("decl_"))
		}
		if categories[r["category"]] == nil {
			categories[r["category"]] = &tally{}
		}
		all.add(isRight)
		categories[r["category"]].add(isRight)
		if first.Confidence == api.Resolved {
			resolved.add(isRight)
		}
	}
	s.report("Definition", all, atLeast(92))
	for _, name := range slices.Sorted(maps.Keys(categories)) {
		s.report("Definition, "+strings.ReplaceAll(name, "_", " "), *categories[name], atLeast(80))
	}
	s.report("Definition, of those marked resolved", resolved, atLeast(99))
	return nil
}

// references counts every line that comes back, those marked "name" too, but for the declarations of overriders,
// which have a role of their own and are no lines of the entity to clang.
func (s *scorer) references(ctx context.Context) error {
	rows, err := readRows(s.truth, "references.tsv")
	if err != nil {
		return err
	}
	files, err := readLines(s.truth, "files.txt")
	if err != nil {
		return err
	}
	var precision, recall tally
	for _, entity := range groupBy(rows, byEntity) {
		parameters := entity[0].subject(s.cxxRepo, "decl_")
		name := entity[0]["qualified_name"]
		parameters.Set("filter", pathFilter(files))
		found := map[string]string{}
		err := harness.Stream(ctx, s.server, "references", parameters, func(file *api.File) {
			for _, line := range file.Lines {
				if line.Role != "override" {
					found[file.Path+":"+strconv.Itoa(line.Line)] = line.Confidence + ": " + strings.TrimSpace(line.Text)
				}
			}
		})
		if err != nil {
			return err
		}
		for _, r := range entity {
			_, isFound := found[r.place("")]
			recall.add(isFound)
			if isFound {
				precision.add(true)
			} else {
				s.miss("references lack %s for %s", r.place(""), name)
			}
			delete(found, r.place(""))
		}
		for _, place := range slices.Sorted(maps.Keys(found)) {
			precision.add(false)
			s.miss("references have %s for %s, %s", place, name, found[place])
		}
	}
	s.report("References, precision", precision, atLeast(90))
	s.report("References, recall", recall, atLeast(97))
	return nil
}

func (s *scorer) hierarchy(ctx context.Context) error {
	rows, err := readRows(s.truth, "hierarchy.tsv")
	if err != nil {
		return err
	}
	var recall tally
	for _, base := range groupBy(rows, func(r row) string { return r.place("base_") + ":" + r["base_column"] }) {
		parameters := base[0].subject(s.cxxRepo, "base_")
		parameters.Set("depth", "1")
		answer, err := harness.Get[api.Hierarchy](ctx, s.server, "hierarchy", parameters)
		if err != nil {
			return err
		}
		below := slices.Concat(answer.Derived, answer.OverriddenBy)
		for _, r := range base {
			isFound := slices.ContainsFunc(below, func(symbol api.Symbol) bool { return placeOf(&symbol) == r.place("") })
			recall.add(isFound)
			if !isFound {
				s.miss("hierarchy of %s at %s lacks %s at %s", r["base_name"], r.place("base_"), r["derived_name"], r.place(""))
			}
		}
	}
	s.report("Derived classes and overrides, recall at depth 1", recall, atLeast(97))
	return nil
}

// records counts a name as right if its definitions include the outermost def or defm. Targets share names, so the
// question is put to the directory of the record's own target.
func (s *scorer) records(ctx context.Context) error {
	rows, err := readRows(s.truth, "tablegen.tsv")
	if err != nil {
		return err
	}
	var among, first tally
	for _, r := range rows {
		parameters := url.Values{"symbol": {r["name"]}, "repo": {s.recordRepo}}
		answer, err := harness.Get[api.Symbols](ctx, s.server, "definition", parameters)
		if err != nil {
			return err
		}
		folder := r["outer_path"][:strings.LastIndexByte(r["outer_path"], '/')+1]
		inTarget := slices.DeleteFunc(answer.Symbols, func(symbol api.Symbol) bool {
			return !strings.HasPrefix(symbol.Path, folder) || !strings.HasSuffix(symbol.Path, ".td")
		})
		// The truth has the line of the keyword, and a symbol's own line is that of its name.
		at := slices.IndexFunc(inTarget, func(symbol api.Symbol) bool {
			return placeOf(&symbol) == r.place("outer_") || symbol.Path+":"+strconv.Itoa(symbol.FirstLine) == r.place("outer_")
		})
		among.add(at >= 0)
		first.add(at == 0)
		if at != 0 {
			s.miss("record %s (%s): %s is at %d of %d", r["name"], r["kind"], r.place("outer_"), at, len(inTarget))
		}
	}
	s.report("A TableGen record leads to its outermost def or defm", among, atLeast(85))
	s.report("The same, as the first result in its target", first, target{})
	return nil
}

// ranking searches for the name of each type and function. The first file is right if clang found a definition of that
// name in it. Many files may define one name, and the truth has only some of them, so no ranking can reach 100%.
func (s *scorer) ranking(ctx context.Context) error {
	rows, err := readRows(s.truth, "definitions.tsv")
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(r row) bool {
		return r["category"] != "type" && r["category"] != "free_function" || r["def_path"] == ""
	})
	var ranked tally
	for _, uses := range groupBy(rows, func(r row) string { return r["name"] }) {
		name := uses[0]["name"]
		parameters := url.Values{"q": {name}, "filter": {query.ExactRepo(s.cxxRepo)}, "limit": {"1"}}
		page, err := harness.Get[api.Page](ctx, s.server, "search", parameters)
		if err != nil {
			return err
		}
		first := ""
		if len(page.Files) > 0 {
			first = page.Files[0].Path
		}
		isRight := slices.ContainsFunc(uses, func(r row) bool { return r["def_path"] == first })
		ranked.add(isRight)
		if !isRight {
			s.miss("ranking of %s: %s, clang's %s", name, first, uses[0]["def_path"])
		}
	}
	s.report("A search for a type or function puts first the definition that clang found", ranked, atLeast(70))
	return nil
}
