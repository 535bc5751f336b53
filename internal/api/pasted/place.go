package pasted

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Kind says what printed a place.
type Kind string

// The kinds of place.
const (
	Plain Kind = "plain"
	// Assertion includes UNREACHABLE.
	Assertion Kind = "assertion"
	Error     Kind = "error"
	// Warning includes notes and remarks.
	Warning Kind = "warning"
	Frame   Kind = "frame"
)

// A Place is a position in source code, as some tool printed it.
type Place struct {
	Kind Kind
	// Path may start with REPO:, and may have either kind of slash. It is empty in a frame without debug information.
	Path string
	// SpacedPath, if set, is Path with the words before it. Only a look-up can tell whether they belong to the path.
	SpacedPath   string
	Line, Column int
	// Function and Module are those of a frame. An assertion may have a function too. It has no parameters or
	// template arguments.
	Function, Module string

	start, end int
}

// pathChar leaves out what tools put around a path. A path that has one of those is found as a SpacedPath.
const pathChar = "[^\\s\"'`(<>\\[=,|]"

var (
	terminalColor = regexp.MustCompile("\x1b?\\[[0-9;]+m|\x1b\\[[mK]")
	// barePlace is a text that is a place and no more. Any path can be given so.
	barePlace = regexp.MustCompile(`^([^\n]*?[^:\n]):(\d+)(?::(\d+))?:?$`)
	// placeForms each capture a path, a line and perhaps a column.
	placeForms = []*regexp.Regexp{
		// The assertions of macOS and Windows, and Python's frames.
		regexp.MustCompile(`(?:, file|\bFile) "?([^\n",]+)"?, line (\d+)`),
		// musl's assertions.
		regexp.MustCompile(`\((` + pathChar + `+): [^\s:]+: (\d+)\)`),
		// GCC, clang, grep, debuggers and sanitizers.
		regexp.MustCompile(`(` + pathChar + `+?):(\d+)(?::(\d+))?\b`),
		// MSVC. Without a colon after it, only the extension tells it from a call.
		regexp.MustCompile(`(` + pathChar + `+)\((\d+)(?:, ?(\d+))?[-,\d]*\) ?:`),
		regexp.MustCompile(`(` + pathChar + `+\.(?:[ch](?:c|h|pp|xx)?|inc|def|td))\((\d+)(?:, ?(\d+))?\)`),
		// A link to a code host.
		regexp.MustCompile(`(` + pathChar + `+)#L(\d+)`),
	}
	fileLike      = regexp.MustCompile(`(?:\.[A-Za-z][\w+]*|[/\\][\w.+-]*[A-Za-z][\w.+-]*|^[A-Z][a-z]+file)$`)
	fileName      = regexp.MustCompile(`^[\w./+-]*\w\.[\w+]{1,8}$`)
	absolutePath  = regexp.MustCompile(`^(?:[A-Za-z]:)?[/\\]`)
	beforePath    = regexp.MustCompile(`(?s)^.*(?:\n|: |"|\d>| at | from )`)
	afterPlace    = regexp.MustCompile(`^(?:[:,!]|$)`)
	placeSeverity = regexp.MustCompile(`^:?\s*(?:fatal |runtime )?(error|warning|note|remark)\b`)
	// glibc names the assertion after its place, and the others before it.
	assertionAfter  = regexp.MustCompile(`^: .*Assertion `)
	assertionBefore = regexp.MustCompile(`(?:executed at |Assertion failed: .*)$`)
	// macOS may give only the file's base name, which the function tells from its namesakes.
	assertingFunction = regexp.MustCompile(`, function (\w+), file $`)
)

// Places returns the distinct places in a text, in order. It needs no line ends, since a search box drops them.
func Places(text string) []Place {
	text = clean(text)
	places := findPlaces(text)
	for i := range places {
		from, to := 0, len(text)
		if i > 0 {
			from = places[i-1].end
		}
		if i+1 < len(places) {
			to = places[i+1].start
		}
		places[i].readContext(text[from:places[i].start], text[places[i].end:to])
	}
	places = addFrames(text, places)
	if match := barePlace.FindStringSubmatchIndex(text); match != nil && len(places) == 0 {
		return []Place{newPlace(text, match)}
	}
	seen := map[Place]bool{}
	return slices.DeleteFunc(places, func(p Place) bool {
		key := Place{Path: p.Path, Line: p.Line, Column: p.Column}
		if p.Path == "" {
			key.Function = p.Function
		}
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}

// IsPlace reports whether text is a place or a tool's output, and so is unlikely to be a query that mentions a place.
func IsPlace(text string) bool {
	text = clean(text)
	if strings.HasPrefix(text, `"`) {
		return false
	}
	places := Places(text)
	return len(places) > 1 || slices.ContainsFunc(places, func(p Place) bool {
		isAlone := afterPlace.MatchString(text[p.end:]) && !slices.ContainsFunc(strings.Fields(text[:p.start]), IsOperator)
		return p.Kind != Plain || isAlone
	})
}

// PathIn returns a path that was typed into a form, without the spaces and the line around it, and with slashes.
func PathIn(text string) string {
	text = strings.TrimSpace(text)
	if places := Places(text); len(places) == 1 {
		text = cmp.Or(places[0].SpacedPath, places[0].Path, text)
	}
	return strings.ReplaceAll(text, `\`, "/")
}

// IsFileName reports whether text looks like a file's name, or the end of its path.
func IsFileName(text string) bool { return fileName.MatchString(text) }

func clean(text string) string {
	return strings.TrimSpace(terminalColor.ReplaceAllString(strings.ReplaceAll(text, "\u00a0", " "), ""))
}

// findPlaces returns the matches of all forms, in order. Of two that overlap, it keeps the one that starts first.
func findPlaces(text string) (places []Place) {
	var all []Place
	for _, form := range placeForms {
		for _, match := range form.FindAllStringSubmatchIndex(text, -1) {
			if p := newPlace(text, match); fileLike.MatchString(p.Path) {
				all = append(all, p)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Place) int { return a.start - b.start })
	for _, p := range all {
		if len(places) == 0 || p.start >= places[len(places)-1].end {
			places = append(places, p)
		}
	}
	return places
}

func newPlace(text string, match []int) Place {
	number := func(group int) int {
		if 2*group >= len(match) || match[2*group] < 0 {
			return 0
		}
		// A number that is out of range becomes the largest, which no file reaches.
		n, _ := strconv.ParseInt(text[match[2*group]:match[2*group+1]], 10, 64)
		return int(min(n, math.MaxInt32))
	}
	return Place{
		Kind: Plain, Path: text[match[2]:match[3]], Line: number(2), Column: number(3), start: match[2], end: match[1],
	}
}

// readContext sets what the text between a place and its neighbours says about it.
func (p *Place) readContext(before, after string) {
	words := strings.TrimLeft(before[len(beforePath.FindString(before)):], " \t")
	if words != "" && !absolutePath.MatchString(p.Path) {
		p.SpacedPath = words + p.Path
	}
	severity := placeSeverity.FindStringSubmatch(after)
	switch {
	case severity != nil && severity[1] == "error":
		p.Kind = Error
	case severity != nil:
		p.Kind = Warning
	case assertionAfter.MatchString(after) || assertionBefore.MatchString(before):
		p.Kind = Assertion
		if match := assertingFunction.FindStringSubmatch(before); match != nil {
			p.Function = match[1]
		}
	}
}

// Rank orders the places of one text. The lowest is the likeliest to be what its reader is looking for.
func (p *Place) Rank() int {
	if p.Kind == Frame && crashHandler.MatchString(p.Function+" "+p.Path) {
		return len(kindsByRank)
	}
	return slices.Index(kindsByRank, p.Kind)
}

var kindsByRank = []Kind{Assertion, Error, Frame, Warning, Plain}
