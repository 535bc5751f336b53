package parser

import (
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
)

// checkTree parses every block below a node as sema would, and checks what sema takes for granted.
func checkTree(t *testing.T, in *preprocess.Inclusion, language Language, node ast.Node) {
	t.Helper()
	visit := func(child ast.Node) { checkTree(t, in, language, child) }
	ast.Children(node, visit)
	d, isDecl := node.(*ast.Decl)
	if isDecl && (d.Start > d.End || d.Kind == ast.Function && d.FunctionType() == nil) {
		t.Fatalf("bad declaration %+v", d)
	}
	block := ast.BlockOf(node)
	_, isList := node.(*ast.List)
	switch {
	case block == nil:
	case isDecl && d.Kind == ast.Class:
		for _, member := range Members(in.Open(block, nil), language, d).Decls {
			visit(member)
		}
	case isList:
		ast.Children(&ast.Sequence{Parts: Elements(in.Open(block, nil), language)}, visit)
	default:
		ast.Children(&ast.Sequence{Parts: Statements(in.Open(block, nil), language)}, visit)
	}
}

type noHeaders struct{}

func (noHeaders) Find(*preprocess.File, preprocess.Include) preprocess.Header {
	return preprocess.Header{}
}

func FuzzDeclarations(f *testing.F) {
	for _, seed := range []string{
		"namespace a::b { template <class T, int... N> requires C<T> struct API S final : B<T>... { S() : m{1} {} }; }",
		"struct A { public: operator int *() const &; int b : 1, (A::*p)(int) = 0; enum E : int { e = 1 }; };",
		"auto f() try { for (auto &[a, b] : c) if (a < b > (c)) l: goto l; else switch (a) case 1 ... 2:; } catch (...) {}",
		"int a = [&b = c]<class T>(T) mutable -> int { return (T)-new (p) T[1]{(d + ...)} ? sizeof(e) : f->~g(); }();",
		`extern "C" { int f(a, b) char *b; { struct s v = { .a[1] = ({ 1; }) }; asm("" : "r"(a)); } }`,
		"using A = decltype(a)::template B<1 >> 2>; [[x]] __attribute__((y)) MACRO(a) typedef int (*f[2])(...);",
		"struct A { operator int<>(); operator int < (); };",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range []Language{C, Cxx} {
			in := preprocess.Run(preprocess.NewFile("", text), preprocess.Config{Headers: noHeaders{}}).Inclusions[0]
			for _, d := range Declarations(in.Stream(nil), language) {
				checkTree(t, in, language, d)
			}
		}
	})
}

func FuzzParseParameters(f *testing.F) {
	for _, seed := range []string{
		"(const a::B<int, 1> &name, ...) const", "(void (*)(int[2]), char = f(1)) && noexcept",
		"(decltype([] {}) a, struct { int b; }, auto (A::*)() -> T)", "(",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if list, ok := ParseParameters(text); ok != (list.Types != "") {
			t.Errorf("got %+v, %v", list, ok)
		}
	})
}
