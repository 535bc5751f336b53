package eval_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/eval/evaltest"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// An expectation is a mark in a file of testdata: `// => Record.Field value`, or `// => none Record[.Field]`.
// On the declaration of a def's own field, the value alone will do.
type expectation struct {
	line                int
	record, field, want string
}

var (
	markPattern  = regexp.MustCompile(`^(\w+)\.(\w+) (.*)$`)
	defPattern   = regexp.MustCompile(`^def (\w+)`)
	fieldPattern = regexp.MustCompile(`(\w+) = `)
)

func readRules(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.td")
	rules := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		rules[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	if len(rules) == 0 {
		t.Fatal("there are no rules")
	}
	return rules
}

func expectationsOf(text string) (all []expectation) {
	def := ""
	for i, line := range strings.Split(text, "\n") {
		if match := defPattern.FindStringSubmatch(line); match != nil {
			def = match[1]
		}
		for _, mark := range strings.Split(line, "// => ")[1:] {
			mark = strings.TrimSpace(mark)
			if absent, isAbsent := strings.CutPrefix(mark, "none "); isAbsent {
				record, field, _ := strings.Cut(absent, ".")
				all = append(all, expectation{i + 1, record, field, ""})
			} else if match := markPattern.FindStringSubmatch(mark); match != nil {
				all = append(all, expectation{i + 1, match[1], match[2], match[3]})
			} else {
				all = append(all, expectation{i + 1, def, fieldPattern.FindStringSubmatch(line)[1], mark})
			}
		}
	}
	return all
}

func (e expectation) check(t *testing.T, path string, records *eval.Records) {
	record := records.Named(e.record)
	if record == nil || e.field == "" {
		if record != nil || e.field != "" {
			t.Errorf("%s:%d: the record %s exists: %v", path, e.line, e.record, record != nil)
		}
		return
	}
	field, exists := record.Field(e.field)
	if !exists || e.want == "" {
		if exists || e.want != "" {
			t.Errorf("%s:%d: %s.%s exists: %v", path, e.line, e.record, e.field, exists)
		}
		return
	}
	line, _ := field.Pos.Position()
	if d := value.Describe(field.Value, nil); d.Text != e.want || line != e.line {
		t.Errorf("%s:%d: %s.%s is %s (%v) from line %d, want %s",
			path, e.line, e.record, e.field, d.Text, d.Unknown, line, e.want)
	}
}

// An answer must not depend on what was asked before, so each is asked of a new program and of a shared one.
func TestRules(t *testing.T) {
	rules := readRules(t)
	for path, text := range rules {
		shared := evaltest.Load(rules, path)
		for _, e := range expectationsOf(text) {
			for _, program := range []*eval.Program{evaltest.Load(rules, path), shared} {
				if err := program.Run(t.Context(), func(records *eval.Records) { e.check(t, path, records) }); err != nil {
					t.Errorf("%s:%d: %v", path, e.line, err)
				}
			}
		}
	}
}

func FuzzProgram(f *testing.F) {
	for _, text := range readRules(f) {
		for part := range strings.SplitSeq(text, "\n\n") {
			f.Add(part)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") {
			t.Skip()
		}
		program := evaltest.Load(map[string]string{"a.td": text}, "a.td")
		_ = program.Run(t.Context(), func(records *eval.Records) { // Passing a limit is no fault.
			all := records.All()
			for _, record := range all[:min(len(all), 20)] {
				for _, field := range record.Fields() {
					if d := record.Describe(field.Value); (d.Text == "") == (d.Unknown == nil) || field.Pos.Path() != "a.td" {
						t.Errorf("%s.%s at %s is %+v", record.Name(), field.Name, field.Pos, d)
					}
				}
			}
		})
	})
}
