package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// targets are what the sum of a group's sets must reach.
type targets struct {
	uniform, hard, macroMember, resolvedButWrong target
	precision, recall, resolvedPrecision         target
	callsAndWrites                               target
	firstRequest, warmRequest                    time.Duration
}

var (
	llvmTargets = targets{
		uniform: atLeast(99), hard: atLeast(93), macroMember: atLeast(95), resolvedButWrong: atMost(0.2),
		precision: atLeast(98), recall: atLeast(98.5), resolvedPrecision: atLeast(99.5),
		callsAndWrites: atLeast(97),
		firstRequest:   300 * time.Millisecond, warmRequest: 5 * time.Millisecond,
	}
	projectTargets = targets{
		uniform: atLeast(99), hard: atLeast(93), macroMember: atLeast(93),
		precision: atLeast(98), recall: atLeast(98),
	}
)

const referencesTarget = 50 * time.Millisecond

// A group is some sets that share the rows of the table.
type group struct {
	prefix  string
	sets    exactSets
	targets targets
}

func (s *scorer) groups() []group {
	groups := []group{{"", s.llvm, llvmTargets}, {"Other projects: ", s.projects, projectTargets}}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.sets) == 0 })
}

func (s *scorer) eachGroup(section func(context.Context, group) error) func(context.Context) error {
	return func(ctx context.Context) error {
		for _, g := range s.groups() {
			if err := section(ctx, g); err != nil {
				return err
			}
		}
		return nil
	}
}

// refusal describes an error that is the server's answer to one question, and is empty for any other.
func refusal(err error) string {
	status, ok := errors.AsType[*harness.StatusError](err)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(status.Error()), " "))
}

// symbols asks a route for its symbols. A refusal is an empty answer, and is listed as a miss.
func (s *scorer) symbols(ctx context.Context, route string, parameters url.Values) ([]symbol, error) {
	answer, err := harness.Get[struct{ Symbols []symbol }](ctx, s.server, route, parameters)
	if err != nil {
		return nil, s.unlessRefused(route, parameters, err)
	}
	return answer.Symbols, nil
}

func (s *scorer) unlessRefused(route string, subject url.Values, err error) error {
	if refusal(err) == "" {
		return err
	}
	s.miss("refused %s %s:%s:%s: %s", route, subject.Get("path"), subject.Get("line"), subject.Get("column"), refusal(err))
	return nil
}

// serves reports whether the server's OpenAPI document has a route with a parameter.
func (s *scorer) serves(ctx context.Context, route, name string) (bool, error) {
	type parameter struct{ Name string }
	var document struct {
		Paths map[string]struct {
			Get struct{ Parameters []parameter }
		}
	}
	body, err := harness.Open(ctx, http.MethodGet, s.server+"/openapi.json", nil)
	if err != nil {
		return false, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&document)
	return slices.Contains(document.Paths[api.Prefix+"/"+route].Get.Parameters, parameter{name}), err
}

// missAt lists a wrong answer with its line of source.
func (s *scorer) missAt(ctx context.Context, set *exactSet, at place, what string) {
	if s.misses == io.Discard {
		return
	}
	address := harness.Route(s.server, "file", url.Values{"repo": {set.repo}, "path": {at.Path}})
	if s.source.address != address {
		var text strings.Builder
		_, _ = harness.Fetch(ctx, http.MethodGet, address, nil, &text) // The miss is worth listing without its source.
		s.source = sourceFile{address, strings.Split(text.String(), "\n")}
	}
	line := ""
	if 0 < at.Line && at.Line <= len(s.source.lines) {
		line = strings.TrimSpace(s.source.lines[at.Line-1])
	}
	s.miss("%s %s %s | %.160s", set.name, at, what, line)
}

// A sourceFile is the file that the last miss was in.
type sourceFile struct {
	address string
	lines   []string
}

func (s *scorer) exactDefinitions(ctx context.Context, g group) error {
	bySample := map[string][]tally{}
	mislabeled := make([]tally, len(g.sets))
	resolved := make([]tally, len(g.sets))
	for i, set := range g.sets {
		for _, use := range set.uses {
			answer, err := s.symbols(ctx, "definition", use.subject(set.repo, ""))
			if err != nil {
				return err
			}
			verdict := set.classify(use, answer)
			if bySample[use["sample"]] == nil {
				bySample[use["sample"]] = make([]tally, len(g.sets))
			}
			bySample[use["sample"]][i].add(verdict == right)
			mislabeled[i].add(verdict == resolvedButWrong)
			resolved[i].add(len(answer) > 0 && answer[0].Confidence == api.Resolved)
			if verdict != right {
				s.missAt(ctx, set, use.at(""), describeMiss(use, verdict, answer))
			}
		}
	}
	s.reportSets(g, "The first definition is clang's, over uses drawn evenly", bySample["uniform"], g.targets.uniform)
	for _, stratum := range []struct {
		sample, name string
		goal         target
	}{
		{"overloaded", "overloads", g.targets.hard},
		{"deduced", "deduced types", g.targets.hard},
		{"macro_member", "macro-made members", g.targets.macroMember},
		{"constructor", "constructors", g.targets.hard},
		{"label", "labels", g.targets.hard},
	} {
		// C has no overloads, and much C++ has no labels.
		if bySample[stratum.sample] != nil {
			s.reportSets(g, "The same for "+stratum.name, bySample[stratum.sample], stratum.goal)
		}
	}
	s.reportSets(g, "Marked resolved, over all rows", resolved, target{})
	s.reportSets(g, "Marked resolved but wrong, over all rows", mislabeled, g.targets.resolvedButWrong)
	return nil
}

func describeMiss(use row, verdict verdict, answer []symbol) string {
	got := "nothing"
	if len(answer) > 0 {
		got = answer[0].String()
	}
	wanted := cmp.Or(use["entity"], use["name"])
	if places := use.places("places"); len(places) > 0 {
		wanted += " at " + places[0].String()
	}
	return fmt.Sprintf("%s %s %s: want %s, got %s", verdict, use["sample"], use["category"], wanted, got)
}

// listTallies has a tally for each set of a group.
type listTallies struct{ precision, recall, resolvedPrecision []tally }

func newListTallies(g group) listTallies {
	n := len(g.sets)
	return listTallies{make([]tally, n), make([]tally, n), make([]tally, n)}
}

func (t listTallies) add(set int, score listScore) {
	t.precision[set].merge(score.precision)
	t.recall[set].merge(score.recall)
	t.resolvedPrecision[set].merge(score.resolvedPrecision)
}

// askLines scores a group's references, or only those of one use.
func (s *scorer) askLines(ctx context.Context, g group, use string) (listTallies, error) {
	tallies := newListTallies(g)
	for i, set := range g.sets {
		rows := set.references
		columns := referenceColumns
		if use == "write" {
			rows = set.writes
			columns = writeColumns
		}
		for _, subject := range groupBy(rows, byEntity) {
			parameters := subject[0].subject(set.repo, "decl_")
			parameters.Set("filter", pathFilter(set.files))
			if use != "" {
				parameters.Set("use", use)
			}
			found := map[place]api.Line{}
			err := harness.Stream(ctx, s.server, "references", parameters, func(file *api.File) {
				for _, line := range file.Lines {
					found[place{Path: file.Path, Line: line.Line}] = line
				}
			})
			if err = s.unlessRefused("references", parameters, err); err != nil {
				return tallies, err
			}
			score := set.scoreLines(subject, columns, found)
			tallies.add(i, score)
			for _, m := range score.mistakes {
				s.missAt(ctx, set, m.at, fmt.Sprintf("%ss of %s at %s: %s",
					cmp.Or(use, "reference"), subject[0]["entity"], subject[0].at("decl_"), m.what))
			}
		}
	}
	return tallies, nil
}

func (s *scorer) exactReferences(ctx context.Context, g group) error {
	tallies, err := s.askLines(ctx, g, "")
	if err != nil {
		return err
	}
	s.reportSets(g, "References of one entity, precision", tallies.precision, g.targets.precision)
	s.reportSets(g, "References of one entity, recall", tallies.recall, g.targets.recall)
	s.reportSets(g, "References, precision of resolved lines", tallies.resolvedPrecision, g.targets.resolvedPrecision)
	return nil
}

func (s *scorer) exactWrites(ctx context.Context, g group) error {
	return s.reportIfServed(ctx, g, "Writes of a field", "references", "use", func() (listTallies, error) {
		return s.askLines(ctx, g, "write")
	})
}

func (s *scorer) exactCalls(ctx context.Context, g group) error {
	return s.reportIfServed(ctx, g, "Callees", "calls", "direction", func() (listTallies, error) {
		return s.askCallees(ctx, g)
	})
}

func (s *scorer) askCallees(ctx context.Context, g group) (listTallies, error) {
	tallies := newListTallies(g)
	for i, set := range g.sets {
		callees := map[place][]row{}
		for _, call := range set.calls {
			callees[call.at("")] = append(callees[call.at("")], call)
		}
		for _, caller := range set.callers {
			parameters := caller.subject(set.repo, "")
			parameters.Set("direction", "out")
			answer, err := s.symbols(ctx, "calls", parameters)
			if err != nil {
				return tallies, err
			}
			score := scoreCallees(caller, callees[caller.at("")], answer)
			tallies.add(i, score)
			for _, m := range score.mistakes {
				s.missAt(ctx, set, m.at, fmt.Sprintf("callees of %s: %s", caller["caller"], m.what))
			}
		}
	}
	return tallies, nil
}

// reportIfServed prints the precision and recall of something that an older server may lack.
func (s *scorer) reportIfServed(
	ctx context.Context, g group, question, route, parameter string, ask func() (listTallies, error),
) error {
	isServed, err := s.serves(ctx, route, parameter)
	if err != nil {
		return err
	}
	if !isServed {
		s.reportNotServed(g, question+", precision", g.targets.callsAndWrites)
		s.reportNotServed(g, question+", recall", g.targets.callsAndWrites)
		return nil
	}
	tallies, err := ask()
	if err != nil {
		return err
	}
	s.reportSets(g, question+", precision", tallies.precision, g.targets.callsAndWrites)
	s.reportSets(g, question+", recall", tallies.recall, g.targets.callsAndWrites)
	return nil
}
