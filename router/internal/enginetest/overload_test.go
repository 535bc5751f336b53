package enginetest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

var valueFiles = map[string]string{
	"value.h": `struct Twine { Twine(const char *); };
struct Value {
  /// Gives the value a name.
  /// It need not be unique.
  void setName(const Twine &name,
               bool force = false);
  void setName(int number) { id = number; }
  int &slot();
  int slot() const;
  int id;
};
`,
	"value.cpp": `#include "value.h"
void Value::setName(const Twine &text, bool) {}
void use(Value &v, const Value &fixed) {
  v.setName("x");
  v.setName(1);
  v.slot();
  fixed.slot();
  v.id++;
  int n = v.id;
  void (Value::*set)(int) = &Value::setName;
}
template <class T> int generic(T t) { return t.slot(); }
`,
}

// accesses lists each line of the references as its place and its use, or else its role.
func (r *rig) accesses(request api.ReferencesRequest) (lines []string) {
	r.t.Helper()
	request.Sort = api.SortPath
	page, err := r.References(r.context(), &request)
	check(r.t, err)
	for _, file := range page.Files {
		for _, line := range file.Lines {
			if (line.Role == "reference") != (line.Use != "") || (line.Confidence == api.ByName) != (line.Reason != "") {
				r.t.Errorf("only a reference has a use, and only a guess a reason: %+v", line)
			}
			lines = append(lines, fmt.Sprintf("%s:%d %s%s", file.Path, line.Line, cmp.Or(line.Use, line.Role),
				guessMark(line.Confidence)))
		}
	}
	return lines
}

func TestReferencesOfOneOverload(t *testing.T) {
	r := serveFiles(t, valueFiles)
	byText := []string{"value.cpp:2 definition", "value.cpp:4 call", "value.cpp:10 read?", "value.h:5 declaration"}
	byNumber := []string{"value.cpp:5 call", "value.cpp:10 read?", "value.h:7 definition"}
	all := []string{
		"value.cpp:2 definition", "value.cpp:4 call", "value.cpp:5 call", "value.cpp:10 read?",
		"value.h:5 declaration", "value.h:7 definition",
	}
	expectLines(t, "the name", r.accesses(referencesTo("Value::setName")), all...)
	for symbol, want := range map[string][]string{
		"value.cpp:4:5": byText, "value.h:5:8": byText, "value.cpp:2:13": byText,
		"Value::setName(const Twine &, bool)": byText, "setName(const Twine&name,bool)": byText,
		"value.cpp:5:5": byNumber, "Value::setName(int)": byNumber,
	} {
		request := referencesTo(symbol)
		expectLines(t, symbol, r.accesses(request), want...)
		request.Overloads = true
		expectLines(t, symbol+" with its overloads", r.accesses(request), all...)
	}
	expectLines(t, "the method that is not const", r.accesses(referencesTo("Value::slot()")),
		"value.cpp:6 call", "value.cpp:12 call?", "value.h:8 declaration")
	expectLines(t, "the const method", r.accesses(referencesTo("Value::slot() const")),
		"value.cpp:7 call", "value.cpp:12 call?", "value.h:9 declaration")
	expectLines(t, "an overload that does not exist", r.accesses(referencesTo("Value::setName(char)")))
}

func TestUseNarrowsReferences(t *testing.T) {
	r := serveFiles(t, valueFiles)
	request := referencesTo("Value::id")
	for use, want := range map[string][]string{
		api.UseWrite: {"value.cpp:8 write", "value.h:7 write"}, api.UseRead: {"value.cpp:9 read"}, api.UseCall: nil,
	} {
		request.Uses = []string{use}
		expectLines(t, use, r.accesses(request), want...)
	}
	request.Uses = []string{"erase"}
	_, err := r.References(r.context(), &request)
	wantProblem(t, err, api.BadRequest, "not call, write or read")
}

func TestAMemberInitializerWritesOnlyItsOwnMember(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.cpp": `int size;
struct Base { int size; Base(int); };
struct Box : Base {
  int size;
  Box(int size) : Base(size),
    size(size) {}
  Box(char);
};
Box::Box(char size) : Base(0), size{size} {}
struct Made { FIELDS Made() : size(0) {} };
Unknown::Unknown() : size(0) {}
struct Heir : Base { FIELDS Heir() : size(0) {} };
template <class T> struct Cell { union { T whole; }; template <class U> Cell(U); };
template <class T> template <class U> Cell<T>::Cell(U u) : whole(u) {}
`})
	for symbol, want := range map[string][]string{
		"a.cpp:4:7": {"a.cpp:6 write", "a.cpp:9 write"}, "a.cpp:1:5": nil, "a.cpp:2:19": nil, "a.cpp:5:11": nil,
		"Cell::whole": {"a.cpp:14 write"},
	} {
		request := referencesTo(symbol)
		request.Uses = []string{api.UseWrite}
		isGuess := func(line string) bool { return strings.HasSuffix(line, "?") }
		expectLines(t, symbol, slices.DeleteFunc(r.accesses(request), isGuess), want...)
	}
	expectLines(t, "the parameter", r.accesses(referencesTo("a.cpp:5:11")),
		"a.cpp:5 definition", "a.cpp:6 read")
}

func TestASymbolHasItsSignatureReasonAndDoc(t *testing.T) {
	r := serveFiles(t, valueFiles)
	const declaration = "void setName(const Twine &name, bool force = false)"
	const doc = "Gives the value a name.\nIt need not be unique."
	for _, c := range []struct {
		symbol                 string
		line                   int
		wantsDoc               bool
		signature, reason, doc string
	}{
		{symbol: "value.cpp:4:5", line: 5, signature: declaration},
		{symbol: "value.cpp:4:5", line: 5, wantsDoc: true, signature: declaration, doc: doc},
		{symbol: "Value::setName", line: 5, wantsDoc: true, signature: declaration, doc: doc},
		{symbol: "value.cpp:5:5", line: 7, wantsDoc: true, signature: "void setName(int number)"},
		{symbol: "value.cpp:12:48", line: 9, signature: "int slot() const", reason: "it depends on a template parameter"},
	} {
		request := &api.DefinitionRequest{Subject: api.Subject{Symbol: c.symbol}, Doc: c.wantsDoc}
		answer, err := r.Definition(r.context(), request)
		check(t, err)
		if !slices.ContainsFunc(answer.Symbols, func(s api.Symbol) bool {
			return s.Line == c.line && s.Signature == c.signature && s.Reason == c.reason && s.Doc == c.doc &&
				(s.Confidence == api.Resolved) == (c.reason == "")
		}) {
			t.Errorf("%+v: got %+v", c, answer.Symbols)
		}
	}
}
