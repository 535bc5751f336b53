package main

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const compileTimeout = 20 * time.Second

var (
	sizePattern = regexp.MustCompile(`DIAG_SIZE_(\w+)\s*=\s*(\d+),`)
	namePattern = regexp.MustCompile(`(?m)^DIAG\((\w+),`)
)

// diagnosticNames returns the name of each diagnostic's number, from the headers that were built with the compiler.
// Each component has a range of numbers, and its diagnostics follow the first of them in order.
func diagnosticNames(directory string) (map[int]string, error) {
	header, err := os.ReadFile(filepath.Join(directory, "DiagnosticIDs.h"))
	if err != nil {
		return nil, err
	}
	lists, err := filepath.Glob(filepath.Join(directory, "Diagnostic*Kinds.inc"))
	if err != nil {
		return nil, err
	}
	names := map[int]string{}
	start := 0
	for _, component := range sizePattern.FindAllStringSubmatch(string(header), -1) {
		i := slices.IndexFunc(lists, func(list string) bool {
			return strings.EqualFold(filepath.Base(list), "Diagnostic"+component[1]+"Kinds.inc")
		})
		if i < 0 {
			return nil, fmt.Errorf("%s has no list of the diagnostics of %s", directory, component[1])
		}
		list, err := os.ReadFile(lists[i])
		if err != nil {
			return nil, err
		}
		for j, name := range namePattern.FindAllStringSubmatch(string(list), -1) {
			names[start+1+j] = name[1]
		}
		size, _ := strconv.Atoi(component[2]) // The pattern has only digits.
		start += size
	}
	return names, nil
}

// compile returns the messages that clang prints for a test. Their numbers are in its log.
func compile(ctx context.Context, clang string, t test, names map[int]string) ([]message, error) {
	directory, err := os.MkdirTemp("", "tine-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(directory)
	ctx, cancel := context.WithTimeout(ctx, compileTimeout)
	defer cancel()
	log := filepath.Join(directory, "log")
	options := []string{"-fsyntax-only", "-fno-caret-diagnostics", "-diagnostic-log-file", log, t.path}
	cmd := exec.CommandContext(ctx, clang, slices.Concat([]string{"-cc1"}, t.arguments, options)...)
	cmd.Dir = directory
	output, err := cmd.CombinedOutput()
	if _, hasRun := errors.AsType[*exec.ExitError](err); err != nil && !hasRun {
		return nil, err
	}
	text, _ := os.ReadFile(log)
	if len(text) == 0 {
		return nil, nil // It printed nothing, or it stopped before it began the log.
	}
	return pairMessages(text, string(output), names)
}

// A logEntry is a dictionary of a property list: keys and values in turn.
type logEntry struct {
	Items []string `xml:",any"`
}

func (e logEntry) get(key string) string {
	for i := 0; i+1 < len(e.Items); i += 2 {
		if e.Items[i] == key {
			return e.Items[i+1]
		}
	}
	return ""
}

// pairMessages finds the printed line of each entry of a log. It leaves out what has no record, such as a plugin's.
func pairMessages(log []byte, output string, names map[int]string) (messages []message, _ error) {
	var parsed struct {
		Entries []logEntry `xml:"array>dict"`
	}
	// A test may make clang quote bytes that XML does not allow.
	clean := strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' {
			return '?'
		}
		return r
	}, string(log))
	if err := xml.Unmarshal([]byte(clean), &parsed); err != nil {
		return nil, err
	}
	lines := strings.Split(output, "\n")
	for _, entry := range parsed.Entries {
		text, _, _ := strings.Cut(entry.get("message"), "\n")
		number, _ := strconv.Atoi(entry.get("ID"))
		i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, entry.get("level")+": "+text) })
		if i < 0 {
			continue
		}
		if name := names[number]; name != "" {
			messages = append(messages, message{Line: lines[i], Text: text, Diagnostic: name})
		}
		lines = lines[i+1:]
	}
	return messages, nil
}
