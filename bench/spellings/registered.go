package main

import (
	"context"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

var (
	// The values of an option are indented further than it is.
	helpOption  = regexp.MustCompile(`(?m)^  --?(\w[\w.-]*)`)
	printedPass = regexp.MustCompile(`(?m)^  ([\w-]+)(?:<.*[;=].*>)?$`)
)

// registered asks for the names that the tools list. Nothing says where each is defined, so an answer counts if it is
// a statement of llvm/ or polly/ that has the name in quotes. So a name made from a constant counts as a miss.
// Only C++ is asked for, as clang has many of the names too.
func (s *scorer) registered(ctx context.Context) error {
	for _, list := range []struct {
		title, tool, flag, prefix string
		pattern                   *regexp.Regexp
	}{
		{"Options that llc lists", "llc", "--help-list-hidden", "-", helpOption},
		{"Passes that opt lists", "opt", "--print-passes", "-passes=", printedPass},
	} {
		output, err := exec.CommandContext(ctx, list.tool+"-"+s.release, list.flag).Output()
		if err != nil {
			return err
		}
		var names []string
		for _, groups := range list.pattern.FindAllStringSubmatch(string(output), -1) {
			names = append(names, groups[1])
		}
		slices.Sort(names)
		var questions []question
		for _, name := range slices.Compact(names) {
			quoted := strconv.Quote(name)
			questions = append(questions, question{list.prefix + name, quoted, func(first *api.Symbol) bool {
				isInLLVM := strings.HasPrefix(first.Path, "llvm/") || strings.HasPrefix(first.Path, "polly/")
				return isInLLVM && strings.Contains(s.statementAt(first), quoted)
			}})
		}
		if err := s.row(ctx, list.title, definitionInCxx, questions, noTarget); err != nil {
			return err
		}
	}
	return nil
}
