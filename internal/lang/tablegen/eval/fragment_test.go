package eval

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// A name with "?" is not certain to exist.
var expansions = []struct{ text, want string }{
	{`def A; def "B"; def : C; defm : M; def 8bit;`, "A B 8bit"},
	{`multiclass M { def rr; def ""; def V#NAME#x; def 32; def : P; } defm Add : M;`, "Addrr Add VAddx Add32"},
	{`multiclass I { def _r; def P#NAME; } multiclass O : I { defm W : I; defm X#NAME : I; } defm A : O;`,
		"A_r PA AW_r PAW XA_r PXA"},
	{`multiclass M<string s, string t = s # "2"> { def s#t; } defm A : M<"x">; defm B : M<t = "z", s = "y">;`,
		"Axx2 Byz"},
	{`multiclass M { defvar n = "Q" # NAME; def n; } defm A : M;`, "QA"},
	{`multiclass I<string s> { def s; } multiclass O { defm "" : I<NAME>; } defm A : O;`, "AA"},
	{`class C; multiclass M { def a; } multiclass N { def b; } defm X : M, N, C;`, "Xa Xb"},
	{`foreach i = 2-0 in def A#i; foreach i = {0...1, 7} in def B#i; foreach i = !range(1, 6, 4) in def C#i#;`,
		"A2 A1 A0 B0 B1 B7 C1 C5"},
	{`defvar L = ["a", "b", "c"]; foreach s = L[1...2] # ["d"] in def X#s; def L#L;`, "Xb Xc Xd LL"},
	{`foreach i = [1, 2, 3] in if !eq(!and(i, 1), 1) then def O#i; else def E#!shl(i, 2);`, "O1 E8 O3"},
	{`class T<int n> { int Size = n; string Tag = "t" # Size; } def a : T<8>; let Size = 4 in def b : T<0>;
	  foreach t = [a, b, T<2>] in def V#t.Tag;`, "a b Vt8 Vt4 Vt2"},
	{`class T<string s> { string S = s; } defset list<T> All = { def : T<"x">; foreach i = [1] in def N#i : T<"y">; }
	  foreach t = All in def R#t.S;`, "N1 Rx Ry"},
	{`class T { int N = 3; } def q : T; foreach s = ["q"] in if !isa<T>(q) then def W#!cast<T>(s).N#!cast<string>(q);`,
		"q W3q"},
	{`def !toupper(!subst(".", "_", "a.b"));
	  def !interleave(!foreach(x, !filter(y, [1, 2, 3], !ne(y, 2)), !mul(x, 2)), "_");
	  def !foldl("F", ["a", "b"], all, one, all # one); def !cond(false : "no", true : !substr("xyes", 1));`,
		"A_B 2_6 Fab yes"},
	{`foreach i = [5] in def B#!if(i{2}, "set", "clear")#!size(!listsplat(0, i));`, "Bset5"},
	{`foreach i = !listremove([1, 2], [1]) in def K#i; foreach i = !listremove([1, 2], [Far]) in def U#i;`, "K2 U*?"},
	{`multiclass M { let append P = [x], prepend Q = "q" in { def a; } let append = 1 in def b; } defm X : M;`, "Xa Xb"},
	{`class T { string S = "a"; } def t : T { let append S = "b"; } foreach x = [t] in def C#x.S;`, "t C*"},
	{`class T { int N = 1; int K = 1; } multiclass I { let K = 3 in def a : T; def b : T { let N = 4; } }
	  multiclass O { let K = 5 in defm i : I; } defset list<T> All = { let N = 2 in defm X : I; defm Y : O; }
	  foreach t = All in def R#t.N#t.K;`, "Xa Xb Yia Yib R23 R21 R15 R45"},
	{`class T { int N = 1; } class U { int N = 2; } multiclass M { def a : T; } defset list<T> All = { defm X : M, U; }
	  foreach t = All in def R#t.N;`, "Xa R2"},
	{`defm Add : Far; defm "" : Far<1, "Load">;`, "*Add*? *Load*?"},
	{`foreach t = FarList in def V#t.Tag#_r; if FarFlag then def Yes; else def No;`, "V*_r? Yes? No?"},
	{`class T { string A = B; string B = A; } def t : T; foreach x = [t] in def C#x.A;`, "t C*"},
	{`foreach i = 0-99999999999 in def Big#i; def D#!div(1, 0);`, "Big*? D*"},
}

func TestExpand(t *testing.T) {
	for _, c := range expansions {
		var names []string
		Expand(syntax.Parse([]byte(c.text)), func(o Origin) bool {
			names = append(names, o.Pattern)
			if !o.IsCertain {
				names[len(names)-1] += "?"
			}
			return true
		})
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestOriginsFollowOtherFiles(t *testing.T) {
	formats := syntax.Parse([]byte(`class Inst { string Namespace = "Toy"; }
defvar Widths = [8, 16];
multiclass Forms {
  foreach w = Widths in
    def _#w : Inst;
}`))
	instructions := syntax.Parse([]byte("defm Sub : Forms;\nlet A = 1 in\ndefm Add : Forms, Trait;"))
	library := func(namespace syntax.Namespace, name string) *syntax.File {
		if formats.Global(namespace, name) == nil {
			return nil
		}
		return formats
	}
	among := []*syntax.Statement{instructions.Statements[0], instructions.Statements[1].Body[0]}
	var got []string
	for _, o := range Origins(instructions, "Add_16", among, library) {
		outer, _ := instructions.Position(o.Outer.Whole.Start)
		inner, _ := o.InnerFile.Position(o.Inner.Whole.Start)
		namespace, _ := value.Text(o.Record().Get("Namespace"))
		got = append(got, fmt.Sprint(outer, inner, o.IsCertain, o.InnerFile == formats, " ", namespace))
	}
	if want := []string{"3 5 true true Toy"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if origins := Origins(instructions, "Add_32", among, library); len(origins) != 0 {
		t.Errorf("a name that nothing creates has %d origins", len(origins))
	}
}

func TestExplosionsAreCutShort(t *testing.T) {
	for _, text := range []string{
		`multiclass M { defm a : M; defm b : M; } defm X : M;`,
		`multiclass M : M, M { def a; } defm X : M;`,
		`class C : C, C { int F = C<>.F; } def X#C<>.F;`,
		`foreach a = 0-999 in foreach b = 0-999 in foreach c = 0-999 in foreach d = 0-999 in def X#a#b#c#d;`,
		`foreach n = !foldl([1], !range(99), all, one, all # all) in def X#n;`,
		`def X#!foldl("a", !range(99), all, one, all # all);`,
	} {
		visits := 0
		last := ""
		Expand(syntax.Parse([]byte(text+" defm Last : Far;")), func(o Origin) bool {
			visits++
			last = o.Pattern
			return true
		})
		if visits > 200_000 || last != "*Last*" {
			t.Errorf("%s gives %d names, the last of them %s", text, visits, last)
		}
	}
}

func TestNamesWithoutRoomGetHoles(t *testing.T) {
	var names []string
	Expand(syntax.Parse([]byte(`foreach i = 0-9 in def R#i; foreach k = [1] in def Z#k#_x;`)), func(o Origin) bool {
		names = append(names, o.Pattern)
		return len(names) < 2
	})
	if got := strings.Join(names, " "); got != "R0 R1 R* Z*_x" {
		t.Errorf("got %s", got)
	}
}

func FuzzExpand(f *testing.F) {
	for _, c := range expansions {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file := syntax.Parse(text)
		syntax.Walk(file.Statements, func(s *syntax.Statement) {
			if s.Whole.IsEmpty() || s.Whole.End > len(text) || file.At(s.Whole.Start) == nil {
				t.Errorf("statement at %+v is not in the text", s.Whole)
			}
		})
		checked := 0
		Expand(file, func(o Origin) bool {
			checked++
			if checked > 3 || !o.IsCertain || o.Pattern == "" || strings.Contains(o.Pattern, tablegen.Hole) {
				return true
			}
			o.Record().Get("Namespace")
			if o.Outer.Within(syntax.Multiclass) != nil || o.Inner.Kind != syntax.Def {
				t.Errorf("%s comes from %q", o.Pattern, file.Source(o.Outer.Whole))
			}
			return true
		})
	})
}
