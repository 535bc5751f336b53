package parser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
)

// shape writes a tree with names and operators as they are, and other nodes by their kind.
func shape(node ast.Node) string {
	head := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(fmt.Sprintf("%T", node), "*"), "ast."), "Type")
	var parts []string
	ast.Children(node, func(child ast.Node) {
		if part := shape(child); part != "" {
			parts = append(parts, part)
		}
	})
	switch n := node.(type) {
	case *ast.NamedType:
		return parts[0]
	case *ast.Binary:
		head = n.Operator
	case *ast.Name:
		head = ""
		for _, part := range n.Parts {
			head += part.Text
		}
	}
	if parts == nil {
		return head
	}
	return head + "(" + strings.Join(parts, " ") + ")"
}

func TestStatementShapes(t *testing.T) {
	for _, test := range []struct {
		language   parser.Language
		text, want string
	}{
		{parser.Cxx, "a = b + c * d >> e;", "=(a >>(+(b *(c d)) e))"},
		{parser.Cxx, "f<A<B>>(x);", "Call(f(A(B)) x)"},
		{parser.Cxx, "x = a < b && c > d;", "=(x &&(<(a b) >(c d)))"},
		{parser.Cxx, "T *a, b[n];", "Decl(a Pointer(T)) Decl(b Array(T n))"},
		{parser.Cxx, "T (*f)(U u);", "Decl(f Pointer(Function(T Decl(u U))))"},
		{parser.Cxx, "T a(b);", "Decl(a T b)"},
		{parser.Cxx, "[[maybe_unused]] const T &a = b;", "Decl(a Reference(Const(T)) b)"},
		{parser.Cxx, "for (T a : b) c;", "Control(Decl(a T b) Control(c))"},
		{parser.Cxx, `x = "a"_b;`, `=(x Call(operator""_b Literal Literal))`},
		{parser.Cxx, "a ) b; T c;", "Sequence(a b) Decl(c T)"},
		{parser.C, "T *new = class;", "Decl(new Pointer(T) class)"},
		{parser.C, "register i;", "Decl(i Builtin)"},
		{parser.C, "each(a) { b; }", "Call(each a) Compound"},
	} {
		unit := preprocess.Run(preprocess.NewFile("", test.text), preprocess.Config{})
		var shapes []string
		for _, statement := range parser.Statements(unit.Inclusions[0].Stream(nil), test.language) {
			shapes = append(shapes, shape(statement))
		}
		if got := strings.Join(shapes, " "); got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestParameterListsIgnoreSpelling(t *testing.T) {
	for _, test := range []struct {
		a, b   string
		isSame bool
	}{
		{"(const ns::T &name, int n = 1)", "(T const&,int)", true},
		{"(void)", "()", true},
		{"(T &)", "(T &&)", false},
		{"() const", "()", false},
	} {
		a, isFirstRead := parser.ParseParameters(test.a)
		b, isSecondRead := parser.ParseParameters(test.b)
		if !isFirstRead || !isSecondRead || (a == b) != test.isSame {
			t.Errorf("%s and %s: got %v and %v", test.a, test.b, a, b)
		}
	}
}
