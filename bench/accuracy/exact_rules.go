package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// A symbol has the fields that are scored. It is not api.Symbol, so that any release's answers decode.
type symbol struct {
	place
	Name       string  `json:"name"`
	Signature  string  `json:"signature"`
	Confidence string  `json:"confidence"`
	Reason     string  `json:"reason"`
	Depth      int     `json:"depth"`
	Sites      []place `json:"sites"`
}

func (s symbol) String() string {
	text := fmt.Sprintf("%s at %s [%s]", s.Name, s.place, strings.TrimSuffix(s.Confidence+": "+s.Reason, ": "))
	if s.Signature != "" {
		text += fmt.Sprintf(" `%.100s`", s.Signature)
	}
	return text
}

// A verdict classifies the answer for a use.
type verdict string

const (
	right            verdict = "right"
	wrong            verdict = "wrong"
	resolvedButWrong verdict = "RESOLVED-BUT-WRONG"
)

func (set *exactSet) classify(use row, answer []symbol) verdict {
	if len(answer) == 0 {
		return wrong
	}
	first := answer[0]
	places := use.places("places")
	if first.isAt(places) || use["category"] == "namespace" && first.Name == use["entity"] {
		return right
	}
	// A forward declaration is the right entity at the wrong place.
	isForward := slices.ContainsFunc(places, func(definition place) bool { return first.isAt(set.forward[definition]) })
	if first.Confidence == api.Resolved && !isForward {
		return resolvedButWrong
	}
	return wrong
}

// A listScore measures a list of lines or callees against the true one.
type listScore struct {
	precision, recall, resolvedPrecision tally
	mistakes                             []mistake
}

// A mistake is something that a list has or lacks, at a place in a scored file.
type mistake struct {
	at   place
	what string
}

// lineColumns names the columns of a table that hold the wanted lines and the neutral ones.
type lineColumns struct {
	wanted  string
	neutral []string
}

var (
	referenceColumns = lineColumns{wanted: "lines", neutral: []string{"neutral"}}
	writeColumns     = lineColumns{wanted: "assigns", neutral: []string{"neutral", "initializes"}}
)

// scoreLines scores the lines that came for a subject, given its rows.
func (set *exactSet) scoreLines(subject []row, columns lineColumns, found map[place]api.Line) (score listScore) {
	wanted := linesOf(subject, columns.wanted)
	neutral := linesOf(subject, columns.neutral...)
	for _, at := range slices.SortedFunc(maps.Keys(found), comparePlaces) {
		line := found[at]
		isDropped := !wanted[at] && (neutral[at] || line.Role == "override")
		if isDropped || !slices.Contains(set.files, at.Path) {
			continue
		}
		score.precision.add(wanted[at])
		if line.Confidence == api.Resolved {
			score.resolvedPrecision.add(wanted[at])
		}
		if !wanted[at] {
			score.mistakes = append(score.mistakes, mistake{at, fmt.Sprintf("extra %s [%s]", line.Role, line.Confidence)})
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(wanted), comparePlaces) {
		_, isFound := found[at]
		score.recall.add(isFound)
		if !isFound {
			score.mistakes = append(score.mistakes, mistake{at, "lacks"})
		}
	}
	return score
}

func comparePlaces(a, b place) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
}

// operatorOrDestructor matches a qualified name. A conversion function's own name may contain "::".
var operatorOrDestructor = regexp.MustCompile(`(^|::)(operator\b|~)`)

// scoreCallees scores the symbols that came for a caller, given its row and its callees' rows.
func scoreCallees(caller row, callees []row, answer []symbol) (score listScore) {
	isFound := make([]bool, len(callees))
	for _, got := range answer {
		if got.Depth != 1 {
			continue
		}
		hasSite := func(callee row) bool {
			return slices.ContainsFunc(got.Sites, func(site place) bool { return site.isAt(callee.sites()) })
		}
		i := slices.IndexFunc(callees, func(callee row) bool { return got.isAt(callee.places("places")) && hasSite(callee) })
		if i >= 0 {
			if !isFound[i] {
				score.precision.add(true)
			}
			isFound[i] = true
			continue
		}
		ownName := got.Name[strings.LastIndexByte(got.Name, ':')+1:]
		isNeutral := operatorOrDestructor.MatchString(got.Name) || slices.Contains(strings.Fields(caller["neutral"]), ownName)
		if isNeutral && !slices.ContainsFunc(callees, hasSite) {
			continue
		}
		score.precision.add(false)
		at := caller.at("")
		if len(got.Sites) > 0 {
			at = got.Sites[0]
		}
		score.mistakes = append(score.mistakes, mistake{at, "extra " + got.String()})
	}
	for i, callee := range callees {
		score.recall.add(isFound[i])
		if !isFound[i] {
			what := fmt.Sprintf("lacks %s at %s", callee["callee"], callee["places"])
			score.mistakes = append(score.mistakes, mistake{callee.sites()[0], what})
		}
	}
	return score
}
