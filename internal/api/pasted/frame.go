package pasted

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// frameStart is what comes before the function in a frame of a stack trace.
	frameStart = regexp.MustCompile(`(?:^|\s)(?:` +
		"frame #\\d+: (?:0x\\w+ )?(?:[^\\s`]+`)?" + // lldb
		`|#\d+\s+(?:0x\w+\s+)?(?:in\s+)?` + // LLVM, gdb and the sanitizers
		`|\d+ +[^\s#]+ +0x[[:xdigit:]]{8,} ` + // LLVM without a symbolizer, and macOS
		`|(?:at|by) 0x\w+: ` + // Valgrind
		`|[^\s(]+\((_Z)` + // glibc's backtrace_symbols
		`)`)
	address = regexp.MustCompile(`0x[[:xdigit:]]{6}`)
	// module is the program or library that a frame names, after its function or before it.
	module       = regexp.MustCompile(`\((/[^\s()]+)\+0x\w+\)| from (/\S+)|^\s*(/[^\s(]+)\(_Z`)
	functionName = regexp.MustCompile(`^[A-Za-z_]\w*(?:::~?[A-Za-z_]\w*)*$`)
	// crashHandler matches the frames that report a crash, above the one that caused it.
	crashHandler = regexp.MustCompile(`PrintStackTrace|SignalHandler|CleanupOnSignal|CrashRecovery|HandleAbort` +
		`|llvm_unreachable_internal|report_fatal_error|\bSignals\.(?:inc|cpp)$|compiler-rt[/\\]lib[/\\]` +
		`|^(?:__\w+|_sigtramp|abort|raise|gsignal|pthread_kill)\b`)
)

// addFrames marks the places that belong to frames, and adds one for each frame that names only its function.
func addFrames(text string, places []Place) []Place {
	starts := frameStart.FindAllStringSubmatchIndex(text, -1)
	var bare []Place
	next := 0
	for i, start := range starts {
		body, end := start[1], len(text)
		if start[2] >= 0 {
			body = start[2]
		}
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		frame := Place{Kind: Frame, start: start[0]}
		if match := module.FindStringSubmatchIndex(text[start[0]:end]); match != nil {
			frame.Module = string(module.ExpandString(nil, "$1$2$3", text[start[0]:end], match))
			if start[2] < 0 {
				end = max(body, start[0]+match[1])
			}
		}
		for ; next < len(places) && places[next].start < end; next++ {
			// gdb prints the arguments, and a string among them may hold a place, which is not the frame's.
			if p := &places[next]; p.start >= body {
				if strings.Count(text[body:p.start], `"`)%2 == 0 || p.Kind != Plain {
					break
				}
				p.Path = ""
			}
		}
		if next < len(places) && places[next].start < end && places[next].Kind == Plain {
			own := &places[next]
			own.Kind = Frame
			own.Function = functionOf(text[body:own.start])
			own.Module = frame.Module
			continue
		}
		frame.Function = functionOf(text[body:end])
		frame.end = end
		if frame.Function != "" && address.MatchString(text[start[0]:end]) {
			bare = append(bare, frame)
		}
	}
	places = append(slices.DeleteFunc(places, func(p Place) bool { return p.Path == "" }), bare...)
	slices.SortStableFunc(places, func(a, b Place) int { return a.start - b.start })
	return places
}

// functionOf returns the name that a frame's text starts with, or nothing if that is not a plain qualified name.
func functionOf(text string) string {
	text, _, _ = strings.Cut(strings.ReplaceAll(text, "(anonymous namespace)::", ""), "\n")
	var bare strings.Builder
	depth := 0
	end := ' '
	for _, c := range text {
		if depth == 0 && strings.ContainsRune("([+", c) {
			end = c
			break
		}
		switch {
		case c == '<':
			depth++
		case c == '>':
			depth--
		case depth == 0:
			bare.WriteRune(c)
		}
	}
	words := strings.Fields(bare.String())
	if len(words) == 0 {
		return ""
	}
	name := words[0]
	// A template's name comes after its return type.
	if end == '(' && !strings.HasSuffix(bare.String(), " ") {
		name = words[len(words)-1]
	}
	if !functionName.MatchString(name) || strings.HasSuffix(name, "operator") {
		return ""
	}
	return name
}
