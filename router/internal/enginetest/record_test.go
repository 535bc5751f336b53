package enginetest

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// wholeTargets has root files, which include fragments that make no sense alone.
var wholeTargets = map[string]string{
	"llvm/include/llvm/Target.td": `class Encoding { int Size = 0; }
class Instruction : Encoding {
  string Namespace = "";
  list<Instruction> Uses = [];
}
include "llvm/Generic.td"
`,
	"llvm/include/llvm/Generic.td": "def COPY : Instruction;\nclass COPY { int Size = 7; }\n",
	"llvm/lib/Ant/Ant.td": `include "llvm/Target.td"
include "Formats.td"
let Uses = [COPY] in
include "More/Instr.td"
`,
	"llvm/lib/Ant/AntTables.td": "include \"Ant.td\"\n",
	"llvm/lib/Ant/Formats.td": `class Op<int size> : Instruction {
  let Namespace = "ANT";
  let Size = size;
}
multiclass Forms { foreach w = [1, 2] in def _#w : Op<!mul(w, 4)>; }
`,
	"llvm/lib/Ant/More/Instr.td": "defm ADD : Forms;\ndef NOP : Op<1> { int Far = Unknown; }\n",
	"llvm/lib/Ant/Lower.cpp":     "int ant = ANT::ADD_2;\n",
	"llvm/lib/Bee/Bee.td":        "include \"llvm/Target.td\"\ninclude \"Formats.td\"\ninclude \"../Common/Shared.td\"\n",
	"llvm/lib/Bee/Formats.td":    "class Op : Instruction { let Namespace = \"BEE\"; }\ndef NOP : Op;\n",
	"llvm/lib/Common/Shared.td":  "def HALT : Op { Op Like = Op<>; }\n",
	"llvm/test/nop.td":           "def NOP { int Size = 9; }\ndef OnlyHere { int Size = 8; }\n",
}

func (r *rig) records(t *testing.T, request api.RecordRequest) (string, *api.Records) {
	t.Helper()
	request.At = r.at
	answer, err := r.Record(t.Context(), &request)
	check(t, err)
	var entries []string
	for _, record := range answer.Records {
		entry := fmt.Sprint(record.Name, " of ", path.Base(record.Root), " in ", record.Repos)
		for _, f := range record.Fields {
			entry += fmt.Sprintf(", %s=%s %s:%d", f.Name, f.Value, path.Base(f.Path), f.Line)
			if f.Differs {
				entry += "!"
			}
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, "; "), answer
}

func askRecord(symbol string, fields ...string) api.RecordRequest {
	return api.RecordRequest{Subject: api.Subject{Symbol: symbol}, Fields: fields}
}

func TestARecordIsEvaluatedInItsProgram(t *testing.T) {
	for _, l := range []layout{{slices: 1}, {slices: 4, nodes: 2, chunkSize: 64}} {
		r := newRig(t, l).put(repos{"r": wholeTargets}).serve()
		const add = "ADD_2 of Ant.td in [r], Size=8 Formats.td:3"
		const beeNop = "NOP of Bee.td in [r], Size=0 Target.td:1"
		for _, c := range []struct {
			request api.RecordRequest
			want    string
		}{
			{askRecord("ADD_2"), add + `, Namespace="ANT" Formats.td:2, Uses=[COPY] Ant.td:3`},
			{askRecord("ADD_2", "Size", "NoSuchField", "Size"), add},
			{askRecord("ADD_3"), ""},
			{askRecord("ANT::ADD_2", "Size"), add},
			{askRecord("Lower.cpp:1:16", "Size"), add},
			{askRecord("BEE::ADD_2"), ""},
			{askRecord("ADD_2::Size"), add},
			{askRecord("BEE::NOP::Size"), beeNop},
			{askRecord("ADD_2::NoSuchField", "Size"), ""},
			{askRecord("NoSuchClass::Size"), ""},
			{askRecord("NOP", "Size"), "NOP of Ant.td in [r], Size=1 Formats.td:3; " + beeNop},
			{api.RecordRequest{Subject: api.Subject{Symbol: "NOP"}, Fields: []string{"Size"}, Filter: "path:Bee"}, beeNop},
			{askRecord("OnlyHere"), "OnlyHere of nop.td in [r], Size=8 nop.td:2"},
			// A file that all targets share needs none of them, and one in another directory finds its root.
			{askRecord("COPY", "Size"), "COPY of Target.td in [r], Size=0 Target.td:1"},
			{askRecord("HALT", "Namespace"), `HALT of Bee.td in [r], Namespace="BEE" Formats.td:1`},
			{askRecord("Instruction", "Size"), "Instruction of Target.td in [r], Size=0 Target.td:1"},
		} {
			if got, _ := r.records(t, c.request); got != c.want {
				t.Errorf("%+v:\n got %s\nwant %s", c.request, got, c.want)
			}
		}
	}
}

func TestARecordWhoseWholeNameIsInAnotherFile(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"T/T.td": "include \"Forms.td\"\ninclude \"Uses.td\"\n",
		"T/Forms.td": `// No defm of these has the start of a name.
multiclass Inner<int n> {
  def ARG_#n { int N = n; }
}
multiclass Outer<int n> {
  defm "" : Inner<!add(n, 1)>;
}
multiclass Wrapped { def Pre#NAME; }
`,
		"T/Uses.td": "defm \"\" : Inner<1>;\n\nlet N = 0 in defm \"\" : Outer<2>;\n" +
			"defm X : Wrapped;\nforeach i = 0...199 in foreach j = 0...199 in def Q#i#_#j { int N = j; }\n",
	})
	for name, line := range map[string]int{"ARG_1": 1, "ARG_3": 3, "PreX": 4, "Q199_198": 5} {
		if got := r.definitionsOf(api.Subject{Symbol: name}); len(got) == 0 || got[0].Line != line {
			t.Errorf("%s is defined at %+v, want line %d", name, got, line)
		}
	}
	for name, want := range map[string]string{
		"ARG_1": "ARG_1 of T.td in [r], N=1 Forms.td:3", "ARG_3": "ARG_3 of T.td in [r], N=0 Uses.td:3", "ARG_2": "",
		"Q199_198": "Q199_198 of T.td in [r], N=198 Uses.td:5", "Q199_200": "",
	} {
		if got, _ := r.records(t, askRecord(name)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestAValueThatIsNotKnownIsLeftOut(t *testing.T) {
	r := serveFiles(t, wholeTargets)
	_, answer := r.records(t, askRecord("ANT::NOP", "Far"))
	f := answer.Records[0].Fields[0]
	if f.Value != "" || f.Type != "int" || f.Reason != "Unknown is not defined (llvm/lib/Ant/More/Instr.td:2)" {
		t.Errorf("a field that needs an undefined name is %+v", f)
	}
	if got := fmt.Sprint(answer.Records[0].Classes); got != "[Encoding Instruction Op]" {
		t.Errorf("the classes are %s", got)
	}
	_, answer = r.records(t, askRecord("HALT", "Like"))
	if f := answer.Records[0].Fields[0]; f.Value != "" || f.Expression != "Op<>" {
		t.Errorf("an anonymous record is %+v", f)
	}
}

func withChange(files map[string]string, file, from, to string) map[string]string {
	changed := maps.Clone(files)
	changed[file] = strings.Replace(changed[file], from, to, 1)
	return changed
}

func TestARecordIsComparedByItsValues(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{
		"main":      wholeTargets,
		"elsewhere": withChange(wholeTargets, "llvm/lib/Ant/More/Instr.td", "Op<1>", "Op<2>"),
		"base":      withChange(wholeTargets, "llvm/lib/Ant/Formats.td", "= size", "= !add(size, 1)"),
		"shifted":   withChange(wholeTargets, "llvm/lib/Ant/Formats.td", "  let Size", "\n  let Size"),
		"renamed":   withChange(wholeTargets, "llvm/lib/Ant/Formats.td", "[1, 2]", "[2]"),
	}).serve()
	const namespace = `Namespace="ANT" Formats.td:2`
	want := "ADD_1 of Ant.td in [base], Size=5 Formats.td:3!, " + namespace +
		"; ADD_1 of Ant.td in [elsewhere main], Size=4 Formats.td:3!, " + namespace +
		"; ADD_1 of Ant.td in [shifted], Size=4 Formats.td:4!, " + namespace
	got, answer := r.records(t, askRecord("ADD_1", "Size", "Namespace"))
	if got != want || fmt.Sprint(answer.Absent) != "[renamed]" {
		t.Errorf("got %s, absent from %v\nwant %s", got, answer.Absent, want)
	}
}

func TestEndlessTableGenIsRefusedWithItsPlace(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"loop.td":    "def Fine { int A = 1; }\nforeach i = 0...99999999999 in def R#i;\n",
		"class.td":   "class C<int n> {\n  int V = C<!add(n, 1)>.V;\n}\ndef Deep : C<0>;\n",
		"include.td": "def Again;\n\ninclude \"include.td\"\n",
	})
	for name, place := range map[string]string{"R5": "loop.td:2: ", "Deep": "class.td:2: ", "Again": "include.td:3: "} {
		_, err := r.Record(t.Context(), &api.RecordRequest{At: r.at, Subject: api.Subject{Symbol: name}})
		problem, _ := errors.AsType[*api.Error](err)
		if problem == nil || problem.Problem != api.OverLimit || !strings.HasPrefix(problem.Detail, "r:"+place) {
			t.Errorf("%s gives %v, want a limit at %s", name, err, place)
		}
	}
	if _, answer := r.records(t, askRecord("Fine")); len(answer.Records) != 1 {
		t.Errorf("the record beside a huge loop is %+v", answer.Records)
	}
}

func checkDefinitions(t *testing.T, r *rig, cases map[string]string) {
	t.Helper()
	for subject, want := range cases {
		answer, err := r.Definition(t.Context(), &api.DefinitionRequest{At: r.at, Subject: api.Subject{Symbol: subject}})
		check(t, err)
		if got := recordPlaces(answer.Symbols); got != want {
			t.Errorf("%s:\n got %s\nwant %s", subject, got, want)
		}
	}
}

func TestAFieldIsFoundThroughItsOwner(t *testing.T) {
	files := maps.Clone(wholeTargets)
	files["x/a.td"] = "class Op2 { int Size = 0; }\nclass Other { int Size = 1; }\ndef Add : Op2 { let Size = 4; }\n" +
		"def Plain : Other;\n"
	files["clang/Builtins.td"] = "def Size;\n"
	files["clang/Kinds.h"] = "namespace builtin {}\nclass Value {};\n"
	const declared = "Encoding::Size llvm/Target.td:1"
	checkDefinitions(t, serveFiles(t, files), map[string]string{
		"Add::Size":         "Add::Size x/a.td:3, Op2::Size x/a.td:1",
		"Plain::Size":       "Other::Size x/a.td:2",
		"Other::Size":       "Other::Size x/a.td:2",
		"Instruction::Size": declared,
		"ADD_1::Size":       "Op::Size Ant/Formats.td:3, " + declared,
		"ADD_1::Uses":       "ADD_1::Uses Ant/Ant.td:3, Instruction::Uses llvm/Target.td:4",
		"BEE::NOP::Size":    declared,
		// A qualifier is never dropped.
		"NoSuchClass::Size": "",
		"ADD_3::Size":       "",
		"Add::Uses":         "",
		"WASP::NOP::Size":   "",
		"Value::Size":       "",
		"builtin::Size":     "Size clang/Builtins.td:1?",
	})
}

func TestTheFieldOfALetIsThatOfTheRecordsUnderIt(t *testing.T) {
	checkDefinitions(t, serveFiles(t, map[string]string{
		"x/classes.td": "class A { int Size; }\nclass B { int Size; }\nclass Sub : B;\nmulticlass M { def r : Sub; }\n",
		"x/use.td": `let Size = 1 in {
  defm X : M;
}
def : Sub { let Size = 2; }
def P : A { let Size = 3; } def Q : B { let Size = 4; }
multiclass N {
  let Size = 5 in
    foreach i = [1] in def _#i : A;
}
let Size = 6 in {
  def R : A;
  def S : B;
}
`,
	}), map[string]string{
		"use.td:1:5":  "B::Size x/classes.td:2",
		"use.td:4:17": "B::Size x/classes.td:2",
		"use.td:5:17": "A::Size x/classes.td:1",
		"use.td:5:45": "B::Size x/classes.td:2",
		"use.td:7:7":  "A::Size x/classes.td:1",
		"use.td:10:5": "A::Size x/classes.td:1?, B::Size x/classes.td:2?",
	})
}
