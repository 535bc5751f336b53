package eval_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/eval/evaltest"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

func load(text string) *eval.Program { return evaltest.Load(map[string]string{"a.td": text}, "a.td") }

// fieldsOf describes all the fields of a record, with the reason of each that is unknown.
func fieldsOf(ctx context.Context, program *eval.Program, name string) (string, error) {
	var fields []string
	err := program.Run(ctx, func(records *eval.Records) {
		if record := records.Named(name); record != nil {
			for _, f := range record.Fields() {
				d := record.Describe(f.Value)
				if d.Unknown != nil {
					d.Text = fmt.Sprintf("<%s at %s>", d.Unknown.Reason, d.Unknown.Pos)
				}
				fields = append(fields, strings.TrimSpace(f.Type+" "+f.Name+" = "+d.Text))
			}
		}
	})
	return strings.Join(fields, "; "), err
}

func TestWhatCannotBeEvaluatedIsLeftOut(t *testing.T) {
	for text, want := range map[string]string{
		"def X { int A = 1;\nint B = !add(A, Far); }": "int A = 1; int B = <Far is not defined at a.td:2>",
		"class C { int A = 1; int B = 1; }\ndef X : C, Far { let B = 2; let Z = 3; }": "int A = " +
			"<the class Far is not defined at a.td:2>; int B = 2; Z = 3",
		"def X { int A = 0; int B = A;\nlet A = B; }": "int A = <the value depends on itself at a.td:2>; " +
			"int B = <the value depends on itself at a.td:2>",
		`def X { bits<2> A = 4; }`:                   "bits<2> A = <the value does not fit the type bits<2> at a.td:1>",
		`def X { bits<2> A = 0; let A{2} = 1; }`:     "bits<2> A = <the field has no such bit at a.td:1>",
		`def X { list<int> A = [1, 2 3]; }`:          "list<int> A = <the value cannot be parsed at a.td:1>",
		`def X { int A = !future(1); }`:              "int A = <!future is not supported at a.td:1>",
		`class C; def X { C A = !cast<C>("none"); }`: "C A = <there is no record named none at a.td:1>",
		`class C<int n> { int A = n; } def X : C;`:   "int A = <the argument n is not given at a.td:1>",
		`def X { list<int> A = []; let append A = [1]; }`: "list<int> A = " +
			"<the let is of a form that is not supported at a.td:1>",
		`class C; defm M : Far; def X { bit A = !exists<C>("Mr"); }`: "bit A = " +
			"<!exists asks about a record that a statement may or may not make at a.td:1>",
		`class C { string N = NAME; } def X { string A = "a" # C<>.N; }`: "string A = " +
			"<it needs the name of an anonymous record, which only a whole run of TableGen gives at a.td:1>",
		`class C; include "far.td" def X { bit A = !exists<C>("Y"); }`: "bit A = " +
			"<!exists asks about a record that a statement may or may not make at a.td:1>",
		`if Far then def X { int A = 1; }`: "",
		// An anonymous record is spelled out.
		`class C<int n, int m = 1>; def X { list<C> A = [C<0b1>, C<m = 2, n = 3>]; }`: "list<C> A = [C<1>, C<m = 2, n = 3>]",
	} {
		if got, err := fieldsOf(t.Context(), load(text), "X"); got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestStatementsReachIntoIncludes(t *testing.T) {
	program := evaltest.Load(map[string]string{
		"root.td": `class C { int A = 0; }
			defset list<C> S = { let A = 1 in { defvar v = 2; include "part.td" } }
			multiclass M<int n> { include "body.td" } defm D : M<4>;
			def X { list<C> All = S; list<int> Values = [P.A, P.B, Q3.A, Dr.N]; }`,
		"body.td": `def r { int N = n; }`,
		"part.td": `def P : C { int B = v; } foreach i = [3] in def Q#i : C;`,
	}, "root.td")
	const want = "list<C> All = [P, Q3]; list<int> Values = [1, 2, 1, 4]"
	if got, err := fieldsOf(t.Context(), program, "X"); got != want || err != nil {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestEndlessWorkIsRefusedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"class C;\nforeach i = 0...99999999999 in\ndef X#i;", "a.td:2: a list or a range passes"},
		{"def A;\nforeach a = 0-9999 in foreach b = 0-9999 in def Y#a#_#b;", "a.td:2: nested loops pass"},
		{"multiclass M {\ndefm \"\" : M; }\ndefm X : M;", "a.td:2: the multiclass instantiates itself"},
		{"multiclass M {\ndefm a : M; defm b : M; }\ndefm X : M;", "a.td:2: the multiclass instantiates itself"},
		{"class C<int n> {\nint R = C<!add(n, 1)>.R; }\ndef X1 { int R = C<0>.R; }", "a.td:2: recursion passes"},
		{"\nclass C : C;\ndef X1 : C;", "a.td:2: recursion passes"},
		{"def X1 {\nstring S = !foldl(\"a\", !range(99), all, one, all # all); }", "a.td:2: a string passes"},
		{"def X1 {\nlist<int> L = !foldl([1], !range(99), all, one, all # all); }", "a.td:2: a list or a range passes"},
		{
			"class C<int n> {\nint R = !if(n, !add(C<!sub(n, 1)>.R, C<!sub(n, 1)>.R), 1); }\ndef X1 : C<60>;",
			"a.td:2: evaluation takes",
		},
	} {
		program := load(c.text)
		if _, err := fieldsOf(t.Context(), program, "X1"); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s\n got %v\nwant %s", c.text, err, c.want)
		}
		if program.Steps() != 0 {
			t.Errorf("%s: what was cut short is kept", c.text)
		}
	}
}

func TestOnlyTheRecordThatIsAskedForIsEvaluated(t *testing.T) {
	program := load(`class C { int A = 1; int Endless = C<>.Endless; }
		multiclass Huge { foreach i = 0...99999999999 in def _#i; }
		multiclass M { def rr : C { let Endless = 2; } }
		foreach i = 0...99999999999 in def R#i;
		defm Big : Huge;
		defm Add : M;`)
	for range 2 {
		if got, err := fieldsOf(t.Context(), program, "Addrr"); got != "int A = 1; int Endless = 2" || err != nil {
			t.Errorf("got %s, %v", got, err)
		}
		if steps := program.Steps(); steps > 500 {
			t.Errorf("it took %d steps", steps)
		}
		if _, err := fieldsOf(t.Context(), program, "Big_1"); err == nil {
			t.Error("the huge loop is not refused")
		}
	}
}

func TestWorkStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	program := load("foreach a = 0-199 in foreach b = 0-199 in def X#a#_#b { int A = a; }")
	err := program.Run(ctx, func(records *eval.Records) {
		cancel()
		records.Named("X199_199")
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got, err := fieldsOf(t.Context(), program, "X199_199"); got != "int A = 199" || err != nil {
		t.Errorf("the next request gets %s, %v", got, err)
	}
}

func TestListingRecords(t *testing.T) {
	program := load(`class Op<string name> { dag Arguments; }
		def ins;
		multiclass M { def b : Op<"in">; }
		def : Op<"anonymous">, Far<7>;
		defm a : M;
		def z : Op<"z"> { let Arguments = !con((ins), (ins
		  1:$lhs)); }`)
	var got []string
	err := program.Run(t.Context(), func(records *eval.Records) {
		for _, r := range append(records.All(), records.DerivedFrom("Op")...) {
			got = append(got, fmt.Sprint(r.Name(), r.Classes(), r.Pos(), " ", r.InnerPos(), r.Arguments("Far")))
		}
		dag := records.Named("z").Get("Arguments").(*value.Dag)
		got = append(got, fmt.Sprint(dag.Arguments[0].Pos.Position()), fmt.Sprint(records.IsSelfContained()))
	})
	want := "ins[] a.td:2 a.td:2 []; [Op Far] a.td:4 a.td:4 [7]; ab[Op] a.td:5 a.td:3 []; z[Op] a.td:6 a.td:6 []; " +
		"ab[Op] a.td:5 a.td:3 []; z[Op] a.td:6 a.td:6 []; 7 8; false"
	if strings.Join(got, "; ") != want || err != nil {
		t.Errorf("got %s, %v\nwant %s", strings.Join(got, "; "), err, want)
	}
}
