package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

const diagnosticsDir = "clang/include/clang/Basic/"

// A message is a line that clang printed, with the diagnostic that clang says it was.
type message struct {
	// Line has the place, the severity and any flags. Text has none of them.
	Line, Text, Diagnostic string
}

// A test is one of clang's, with the arguments of its first command.
type test struct {
	path      string
	arguments []string
}

func (s *scorer) messages(ctx context.Context) error {
	name := fmt.Sprintf("messages-%d-%d", s.seed, s.inputs)
	messages, err := cached(s, name, func() ([]message, error) { return s.compileTests(ctx) })
	if err != nil {
		return err
	}
	var printed, bare, distinct []question
	seen := map[string]bool{}
	for _, m := range sampleOf(messages, len(messages), s.seed) {
		isRight := func(first *api.Symbol) bool {
			return first.Name == m.Diagnostic && strings.HasPrefix(first.Path, diagnosticsDir)
		}
		printed = append(printed, question{m.Line, m.Diagnostic, isRight})
		bare = append(bare, question{m.Text, m.Diagnostic, isRight})
		if !seen[m.Diagnostic] {
			seen[m.Diagnostic] = true
			distinct = append(distinct, printed[len(printed)-1])
		}
	}
	if err := s.row(ctx, "Messages, as clang printed them", diagnostic, printed, messageTarget); err != nil {
		return err
	}
	if err := s.row(ctx, "The same, without the place, severity and flag", diagnostic, bare, noTarget); err != nil {
		return err
	}
	return s.row(ctx, "One printed message of each diagnostic", diagnostic, distinct, noTarget)
}

// compileTests returns all that clang prints for a sample of its tests of diagnostics.
func (s *scorer) compileTests(ctx context.Context) (messages []message, _ error) {
	names, err := diagnosticNames("/usr/lib/llvm-" + s.release + "/include/clang/Basic")
	if err != nil {
		return nil, err
	}
	tests, err := findTests(s.inTree("clang/test"))
	if err != nil {
		return nil, err
	}
	silent := 0
	for _, t := range sampleOf(tests, s.inputs, s.seed) {
		printed, err := compile(ctx, "clang-"+s.release, t, names)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.path, err)
		}
		for i := range printed {
			printed[i].Line = strings.TrimPrefix(printed[i].Line, s.inTree("")+"/")
		}
		messages = append(messages, printed...)
		if len(printed) == 0 {
			silent++
		}
	}
	if silent > s.inputs/2 {
		return nil, fmt.Errorf("%d of %d tests gave no message, so the compiler is not working", silent, s.inputs)
	}
	return messages, nil
}

var (
	sourcePattern  = regexp.MustCompile(`\.(c|cpp|m|mm|cl|cu)$`)
	commandPattern = regexp.MustCompile(`RUN: %clang_cc1 (.*-verify.*)`)
	// Only the options that choose a language, a target or warnings are passed on, so that clang writes no file.
	keptPattern    = regexp.MustCompile(`^-(std=|cl-std=|W|D|pedantic|triple=|x\w|f[\w+-]+(=[\w.-]+)?$)`)
	droppedPattern = regexp.MustCompile(`syntax-only|module|fixit|plugin|diagnostics|trace|dump|%`)
	separateFlags  = []string{"-triple", "-x", "-target-feature", "-target-cpu", "-D"}
)

// findTests returns the tests whose first command checks diagnostics, by path.
func findTests(directory string) (tests []test, _ error) {
	err := harness.EachFile(func(path string, _ fs.DirEntry) error {
		if !sourcePattern.MatchString(path) {
			return nil
		}
		text, err := os.ReadFile(filepath.Clean(path))
		if command := commandPattern.FindSubmatch(text); command != nil {
			tests = append(tests, test{path, keptArguments(strings.Fields(string(command[1])))})
		}
		return err
	}, directory)
	return tests, err
}

func keptArguments(words []string) (kept []string) {
	for i, word := range words {
		switch {
		case word == "|" || word == "&&":
			return kept
		case slices.Contains(separateFlags, word):
			if i+1 < len(words) && !droppedPattern.MatchString(words[i+1]) {
				kept = append(kept, word, words[i+1])
			}
		case keptPattern.MatchString(word) && !droppedPattern.MatchString(word):
			kept = append(kept, word)
		}
	}
	return kept
}
