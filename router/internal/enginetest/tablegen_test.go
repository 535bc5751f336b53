package enginetest

import (
	"fmt"
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// twoTargets is a small LLVM: shared classes, and two targets that use the same names. Only Ant has generated files.
var twoTargets = map[string]string{
	"llvm/include/Target.td": `class Instruction {
  string Namespace = "";
  int Size = 0;
}
class Same<int n>;
class Info<string suffix> { string Suffix = suffix; }
def int_trap;
`,
	"llvm/include/Same.h": "enum Constraint { Same };\nbool isSame(Constraint c) {\n  return c == Same;\n}\n",
	"llvm/lib/Ant/Formats.td": `class Op : Instruction { let Namespace = "ANT"; }
class Slot { int Size = 1; }
def wide : Info<"w">;
multiclass Forms {
  def rr : Op;
  def ri : Op;
}
multiclass Widths<Info info> : Forms {
  defm V#NAME#info.Suffix : Forms;
}
`,
	"llvm/lib/Ant/Instr.td": `defm ADD : Widths<wide>;
foreach i = 0-3 in
  def R#i : Op { let Size = i; }
def NOP : Op, Same<1>;
def : Alias<(ADDri R2), [{ return isSame(NOP) && ANT::NOP; }]>;
class Use<int NOP> : Slot {
  int Twice = !add(NOP, Size);
  dag Operands = (ins R2:$NOP);
}
if Unknown then def MAYBE#1 : Op;
class Info;
defset list<Slot> Slots = { def : Slot; }
foreach s = Slots in def : Alias<s.Size, Info<"n">>;
`,
	"llvm/lib/Ant/Lower.cpp": "#include \"AntGenInstr.inc\"\n" +
		"int ant() {\n  return ANT::ADDri + ANT::NOP;\n}\nint trap = Intrinsic::trap;\n",
	"gen/Ant/AntGenInstr.inc": "namespace ANT {\nenum {\n  ADDri = 1,\n  NOP = 2,\n};\n}\n",
	"llvm/lib/Bee/Instr.td": `class Op : Instruction { let Namespace = "BEE"; }
multiclass Forms { def ri : Op; }
defm ADD : Forms;
def NOP : Op;
def : Alias<(ADDri NOP)>;
`,
	"llvm/lib/Bee/Lower.cpp": "int bee() {\n  return BEE::ADDri;\n}\nint other = WASP::ADDri;\n",
}

// shortPlace keeps only the last folder. A "?" marks what was found by its name alone.
func shortPlace(file string, line int, confidence string) string {
	place := fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(file)), path.Base(file), line)
	if confidence != api.Resolved {
		place += "?"
	}
	return place
}

func recordPlaces(symbols []api.Symbol) string {
	var places []string
	for _, s := range symbols {
		places = append(places, s.Name+" "+shortPlace(s.Path, s.Line, s.Confidence))
	}
	return strings.Join(places, ", ")
}

func forEachRecordLayout(t *testing.T, test func(t *testing.T, r *rig)) {
	for _, l := range []layout{{slices: 1}, {slices: 4, nodes: 2, chunkSize: 64}} {
		t.Run(fmt.Sprint(l.nodes, " nodes"), func(t *testing.T) { test(t, newRig(t, l).put(repos{"r": twoTargets}).serve()) })
	}
}

func TestTableGenDefinitions(t *testing.T) {
	forEachRecordLayout(t, func(t *testing.T, r *rig) {
		for subject, want := range map[string]string{
			// Pasted names, through multiclasses in another file.
			"VADDwrr": "ADD Ant/Instr.td:1, Forms::rr Ant/Formats.td:5",
			"R3":      "R#i Ant/Instr.td:3",
			"R4":      "",
			"ADDrm":   "",
			"MAYBE1":  "MAYBE#1 Ant/Instr.td:10?",
			// From C++, with the generated file and without.
			"ANT::ADDri":         "ANT::ADDri Ant/AntGenInstr.inc:3, ADD Ant/Instr.td:1, Forms::ri Ant/Formats.td:6",
			"Ant/Lower.cpp:3:28": "ANT::NOP Ant/AntGenInstr.inc:4, NOP Ant/Instr.td:4",
			"Bee/Lower.cpp:2:15": "ADD Bee/Instr.td:3, Forms::ri Bee/Instr.td:2",
			"WASP::ADDri":        "",
			"Intrinsic::trap":    "int_trap include/Target.td:7",
			"Same":               "Same include/Target.td:5, Same include/Same.h:1",
			// Each target has its own.
			"Ant/Instr.td:4:11": "Op Ant/Formats.td:1",
			"Bee/Instr.td:4:11": "Op Bee/Instr.td:1",
			"Ant/Instr.td:5:14": "ADD Ant/Instr.td:1, Forms::ri Ant/Formats.td:6",
			"Ant/Instr.td:4:15": "Same include/Target.td:5",
			// Fields, arguments, loop variables and code blocks.
			"Ant/Instr.td:3:22":   "Instruction::Size include/Target.td:3",
			"Ant/Instr.td:7:25":   "Slot::Size Ant/Formats.td:2",
			"Ant/Formats.td:9:20": "Info::Suffix include/Target.td:6",
			"Ant/Instr.td:7:20":   "Use::NOP Ant/Instr.td:6",
			"Ant/Instr.td:3:29":   "i Ant/Instr.td:2",
			"Ant/Instr.td:13:36":  "Slot::Size Ant/Formats.td:2",
			"Ant/Instr.td:13:42":  "Info include/Target.td:6",
			"Ant/Instr.td:8:27":   "",
			"Ant/Instr.td:5:35":   "isSame include/Same.h:2?",
		} {
			answer, err := r.Definition(t.Context(), &api.DefinitionRequest{At: r.at, Subject: api.Subject{Symbol: subject}})
			check(t, err)
			if got := recordPlaces(answer.Symbols); got != want {
				t.Errorf("%s:\n got %s\nwant %s", subject, got, want)
			}
		}
	})
}

func TestTableGenReferences(t *testing.T) {
	forEachRecordLayout(t, func(t *testing.T, r *rig) {
		for subject, want := range map[string]string{
			"Ant/Instr.td:4:5":  "Ant/AntGenInstr.inc:4 Ant/Instr.td:4 Ant/Instr.td:5? Ant/Lower.cpp:3",
			"Ant/Instr.td:5:14": "Ant/AntGenInstr.inc:3 Ant/Instr.td:5 Ant/Lower.cpp:3",
			"ANT::ADDri":        "Ant/AntGenInstr.inc:3 Ant/Instr.td:5 Ant/Lower.cpp:3",
			"Bee/Instr.td:5:14": "Bee/Instr.td:5 Bee/Lower.cpp:2?",
			"Target.td:5":       "include/Target.td:5 Ant/Instr.td:4",
			"Same.h:3:15":       "include/Same.h:1 include/Same.h:3",
			"Bee/Instr.td:1":    "Bee/Instr.td:1 Bee/Instr.td:2 Bee/Instr.td:4",
			"Instruction::Size": "include/Target.td:3 Ant/Instr.td:3",
			"Ant/Instr.td:7:20": "Ant/Instr.td:6 Ant/Instr.td:7",
			"Same.h:2:6":        "include/Same.h:2 Ant/Instr.td:5?",
		} {
			page, err := r.References(t.Context(), &api.ReferencesRequest{
				At: r.at, Subject: api.Subject{Symbol: subject}, Paging: api.Paging{Sort: api.SortPath},
			})
			check(t, err)
			var places []string
			for _, file := range page.Files {
				for _, line := range file.Lines {
					places = append(places, shortPlace(file.Path, line.Line, line.Confidence))
				}
			}
			if got := strings.Join(places, " "); got != want {
				t.Errorf("%s:\n got %s\nwant %s", subject, got, want)
			}
		}
	})
}

func TestTableGenHierarchy(t *testing.T) {
	forEachRecordLayout(t, func(t *testing.T, r *rig) {
		for _, c := range []struct {
			subject        string
			depth          int
			bases, derived string
		}{
			{"Instruction", 1, "", "Op Ant/Formats.td:1, Op Bee/Instr.td:1"},
			{"Bee/Instr.td:1", 0, "Instruction include/Target.td:1", "Forms::ri Bee/Instr.td:2, NOP Bee/Instr.td:4"},
			{
				"Ant/Formats.td:4", 0, "",
				"Widths Ant/Formats.td:8, Widths::V#NAME#info.Suffix Ant/Formats.td:9, ADD Ant/Instr.td:1",
			},
			{"ANT::NOP", 0, "Same include/Target.td:5, Op Ant/Formats.td:1, Instruction include/Target.td:1", ""},
		} {
			request := &api.HierarchyRequest{At: r.at, Subject: api.Subject{Symbol: c.subject}, Depth: c.depth}
			answer, err := r.Hierarchy(t.Context(), request)
			check(t, err)
			bases := recordPlaces(answer.Bases)
			derived := recordPlaces(answer.Derived)
			if bases != c.bases || derived != c.derived {
				t.Errorf("%s:\n got %q above and %q below\nwant %q and %q", c.subject, bases, derived, c.bases, c.derived)
			}
		}
	})
}

func TestAPastedNameIsResolvedInEachRepo(t *testing.T) {
	fork := maps.Clone(twoTargets)
	fork["llvm/lib/Ant/Formats.td"] = strings.Replace(fork["llvm/lib/Ant/Formats.td"], `Info<"w">`, `Info<"x">`, 1)
	r := newRig(t, layout{slices: 2}).put(repos{"fork": fork, "main": twoTargets}).serve()
	for name, want := range map[string]string{"VADDwrr": "[main]", "VADDxrr": "[fork]", "ADDrr": "[fork main]"} {
		answer, err := r.Definition(t.Context(), &api.DefinitionRequest{At: r.at, Subject: api.Subject{Symbol: name}})
		check(t, err)
		symbols := answer.Symbols
		if len(symbols) != 2 || fmt.Sprint(symbols[0].Repos) != want || fmt.Sprint(symbols[1].Repos) != want {
			t.Errorf("%s is %+v, want it in %s", name, answer.Symbols, want)
		}
	}
}

func TestManyTableGenClassesAreFollowedAtOnce(t *testing.T) {
	text := "class Root;\n"
	for i := range 40 {
		text += fmt.Sprintf("class C%[1]d : Root;\ndef R%[1]d : C%[1]d;\n", i)
	}
	r := serveFiles(t, map[string]string{"a.td": text})
	answer, err := r.Hierarchy(t.Context(), &api.HierarchyRequest{At: r.at, Subject: api.Subject{Symbol: "Root"}})
	check(t, err)
	if len(answer.Derived) != 80 || answer.Derived[79].Name != "R39" || answer.Derived[79].Parent != "C39" {
		t.Errorf("derived are %s", recordPlaces(answer.Derived))
	}
}

func TestAnOptionLeadsToItsOwnToolsRecord(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"link/Options.td": "def help;\n", "link/Main.cpp": "int shown = OPT_help;\n",
		"strip/Options.td": "def help;\n", "other/Main.cpp": "int shown = OPT_help;\n",
	})
	const both = "help link/Options.td:1?, help strip/Options.td:1?"
	for subject, want := range map[string]string{
		"OPT_help": both, "other/Main.cpp:1:13": both, "link/Main.cpp:1:13": "help link/Options.td:1?", "OPT_none": "",
	} {
		answer, err := r.Definition(t.Context(), &api.DefinitionRequest{At: r.at, Subject: api.Subject{Symbol: subject}})
		check(t, err)
		if got := recordPlaces(answer.Symbols); got != want {
			t.Errorf("%s:\n got %s\nwant %s", subject, got, want)
		}
	}
}
