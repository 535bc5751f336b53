package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// The targets, in percent.
const (
	minRight = 97
	maxWrong = 0.1
)

// A tally counts fields. Those that are neither right nor wrong were left out.
type tally struct {
	all, right, wrong int
	// anonymous counts those left out whose value has an anonymous record.
	anonymous int
}

// A score is that of one release.
type score struct {
	records, found int
	simple, others tally
	// rightByClass and allByClass count the simple fields.
	rightByClass, allByClass map[string]int
}

var classes = []string{"Instruction", "Register", "Intrinsic"}

func (b *bench) values(ctx context.Context) error {
	server, err := b.tine.Serve(ctx, b.store, "--page-timeout", "2m")
	if err != nil {
		return err
	}
	defer server.Stop()
	for _, release := range b.releases {
		s := &score{rightByClass: map[string]int{}, allByClass: map[string]int{}}
		scoreSuite := func(suite suite, count int) {
			if err == nil {
				err = b.scoreSuite(ctx, server.URL, suite, count, s)
			}
		}
		scoreSuite(suite{release, "include/llvm/IR/Intrinsics.td", "Intrinsic"}, 2*b.sample)
		for _, target := range b.targets {
			scoreSuite(targetSuite(release, target, "Instruction"), b.sample)
			scoreSuite(targetSuite(release, target, "Register"), b.sample/2)
		}
		if err != nil {
			return err
		}
		b.report("llvm-"+release, s)
	}
	return nil
}

func (b *bench) scoreSuite(ctx context.Context, server string, suite suite, count int, s *score) error {
	records, err := b.sampleOf(ctx, suite, count)
	if err != nil {
		return err
	}
	before := s.simple
	// Several targets have an R0, so the filter says which is meant.
	filter := fmt.Sprintf("path:llvm/%s/ OR path:llvm/include/", path.Dir(suite.root))
	for _, record := range records {
		parameters := url.Values{"symbol": {record.name}, "repo": {"llvm-" + suite.release}, "filter": {filter}}
		answer, err := harness.Get[api.Records](ctx, server, "record", parameters)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		var given []api.Field
		s.records++
		if err != nil || len(answer.Records) == 0 {
			fmt.Fprintf(b.misses, "llvm-%s %s: %s is not found: %v\n", suite.release, suite.root, record.name, err)
		} else {
			given = answer.Records[0].Fields
			s.found++
		}
		if err := b.scoreRecord(record, given, s); err != nil {
			return fmt.Errorf("%s in %s: %w", record.name, suite.root, err)
		}
	}
	s.rightByClass[suite.class] += s.simple.right - before.right
	s.allByClass[suite.class] += s.simple.all - before.all
	return nil
}

func (b *bench) scoreRecord(record truth, given []api.Field, s *score) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(record.json, &fields); err != nil {
		return err
	}
	for name, raw := range fields {
		if strings.HasPrefix(name, "!") {
			continue
		}
		w, err := parseWanted(raw)
		if err != nil {
			return err
		}
		t := &s.others
		if w.isSimple {
			t = &s.simple
		}
		t.all++
		var field api.Field
		if i := slices.IndexFunc(given, func(f api.Field) bool { return f.Name == name }); i >= 0 {
			field = given[i]
		}
		switch {
		case field.Value == "" && strings.Contains(w.texts[0], "anonymous_"):
			t.anonymous++
		case field.Value == "" && given != nil:
			fmt.Fprintf(b.misses, "%s::%s is left out: %s\n", record.name, name, field.Reason)
		case field.Value == "":
		case w.matches(field.Value):
			t.right++
		default:
			t.wrong++
			fmt.Fprintf(b.misses, "%s::%s is %.300s, want %.300s\n", record.name, name, field.Value, w.texts[len(w.texts)-1])
		}
	}
	for _, field := range given {
		if fields[field.Name] == nil && field.Value != "" {
			s.others.wrong++
			fmt.Fprintf(b.misses, "%s has no field %s\n", record.name, field.Name)
		}
	}
	return nil
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (b *bench) report(repo string, s *score) {
	row := func(question string, part, whole int, target string, isMet bool) {
		b.printRow(repo+": "+question, fmt.Sprintf("%.3f%%", percent(part, whole)), whole, target, isMet)
	}
	row("records that are found", s.found, s.records, "", true)
	row("bit, integer, string and record fields that are right", s.simple.right, s.simple.all,
		fmt.Sprint(minRight, "%"), percent(s.simple.right, s.simple.all) >= minRight)
	for _, class := range classes {
		row("the same, of "+strings.ToLower(class)+"s", s.rightByClass[class], s.allByClass[class], "", true)
	}
	row("such fields left out for an anonymous record", s.simple.anonymous, s.simple.all, "", true)
	row("list and dag fields that are right", s.others.right, s.others.all, "", true)
	row("such fields left out for an anonymous record", s.others.anonymous, s.others.all, "", true)
	wrong := s.simple.wrong + s.others.wrong
	given := wrong + s.simple.right + s.others.right
	row("values of any type that are given but wrong", wrong, given,
		fmt.Sprint("at most ", maxWrong, "%"), percent(wrong, given) <= maxWrong)
}
