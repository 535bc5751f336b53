package enginetest

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tine-search/tine/internal/api"
)

// markedFiles are sources in which a line may end in a mark such as @copy.
type markedFiles map[string]string

var markPattern = regexp.MustCompile(`(?://|;|#) (@\w+)$`)

func spelledFiles(t *testing.T) markedFiles {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/spellings.txtar")
	check(t, err)
	files := markedFiles{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// markOf names a line by its mark. A "?" marks a guess.
func (files markedFiles) markOf(path string, line int, confidence string) string {
	mark := fmt.Sprintf("%s:%d", path, line)
	if groups := markPattern.FindStringSubmatch(strings.Split(files[path], "\n")[line-1]); groups != nil {
		mark = groups[1]
	}
	if confidence != api.Resolved {
		mark += "?"
	}
	return mark
}

// subject reads "@mark text" as the place of a text on a marked line, and anything else as a symbol.
func (files markedFiles) subject(t *testing.T, asked string) api.Subject {
	t.Helper()
	mark, text, isPlace := strings.Cut(asked, " ")
	if !isPlace || !strings.HasPrefix(mark, "@") {
		return api.Subject{Symbol: asked}
	}
	for path, content := range files {
		for i, line := range strings.Split(content, "\n") {
			if strings.HasSuffix(line, " "+mark) && text == "" {
				return api.Subject{Path: path, Line: i + 1}
			}
			if strings.HasSuffix(line, " "+mark) && strings.Contains(line, text) {
				return api.Subject{Path: path, Line: i + 1, Column: strings.Index(line, text) + 1}
			}
		}
	}
	t.Fatalf("no line has %s", asked)
	return api.Subject{}
}

func (files markedFiles) expectDefinitions(t *testing.T, r *rig, cases map[string]string) {
	t.Helper()
	for asked, want := range cases {
		var got []string
		for _, s := range r.definitionsOf(files.subject(t, asked)) {
			got = append(got, s.Name+" "+files.markOf(s.Path, s.Line, s.Confidence))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s:\n got %s\nwant %s", asked, strings.Join(got, ", "), want)
		}
	}
}

// expectReferences reads pages of one file, and compares the marks in any order.
func (files markedFiles) expectReferences(t *testing.T, r *rig, cases map[string]string) {
	t.Helper()
	for asked, want := range cases {
		var got []string
		request := api.ReferencesRequest{Subject: files.subject(t, asked), Paging: api.Paging{Limit: 1}}
		for isFirst := true; isFirst || request.Cursor != ""; isFirst = false {
			page, err := r.References(r.context(), &request)
			check(t, err)
			for _, file := range page.Files {
				for _, line := range file.Lines {
					got = append(got, files.markOf(file.Path, line.Line, line.Confidence))
					if line.Symbol != nil && *line.Symbol >= len(page.Symbols) {
						t.Errorf("%s: %s refers to a symbol that is not listed", asked, got[len(got)-1])
					}
				}
			}
			request.Cursor = page.Next
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("%s:\n got %s\nwant %s", asked, strings.Join(got, " "), want)
		}
	}
}

func forEachSpelledLayout(t *testing.T, test func(t *testing.T, files markedFiles, r *rig)) {
	files := spelledFiles(t)
	for _, l := range []layout{{slices: 1}, {slices: 4, nodes: 2, chunkSize: 64}} {
		t.Run(fmt.Sprint(l.nodes, " nodes"), func(t *testing.T) {
			test(t, files, newRig(t, l).put(repos{"r": files}).serve())
		})
	}
}

func TestSpellingsLeadToTheirSource(t *testing.T) {
	forEachSpelledLayout(t, func(t *testing.T, files markedFiles, r *rig) {
		files.expectDefinitions(t, r, map[string]string{
			"llvm.copy":             "int_copy @copy",
			"@llvm.copy.p0.i64":     "int_copy @copy",
			"llvm.copy.fast.p0":     "int_copy_fast @fast",
			"llvm.copy.slow":        "int_copy @copy?",
			"llvm.stop_all":         "int_halt_now @halt",
			"llvm.halt.now":         "",
			"llvm.ant.dig.mask.i32": "int_ant_dig_mask @dig",

			"sum.int.add":                  "Sum_AddOp @add",
			"sum::Yield":                   "Sum_Yield @yield",
			"sum.add":                      "",
			"!sum.total":                   "Sum_Total @total",
			"sum::TotalType":               "Sum_Total @total",
			"mlir::sum::AddOp":             "Sum_AddOp @add",
			"set::AddOp":                   "Set_AddOp @setAdd",
			"other::AddOp":                 "",
			"sum::AddOp::getLeftSide":      "Sum_AddOp::left_side @left",
			"sum::AddOpAdaptor::left_side": "Sum_AddOp::left_side @left",
			"sum::AddOp::getMiddle":        "",

			"-fno-seeds":              "fno_seeds @seeds",
			"-fno-seeds-at-all":       "",
			"--crop=a.c:1:2":          "crop_EQ @crop",
			"-crop":                   "crop_EQ @crop",
			"-barren":                 "-barren @barren",
			"/yield:high":             "slash_yield @yield",
			"-help":                   "help @clangHelp, help @lldHelp",
			"-e2":                     "e @e",
			"-enable-flying":          "e @e?",
			"-enable-digging":         "EnableDigging @digging",
			"-mllvm --enable-digging": "EnableDigging @digging",
			"-Wno-sour":               "Sour @sourGroup, warn_sour @warnSour",
			"-Wold-sour":              "warn_sour_old @warnOld",
			"clang::diag::err_sour":   "err_sour @errSour",

			"shrink":         "shrink @shrink, ShrinkPass @shrinkClass",
			"ant-lower":      "ant-lower @lowerPass, AntLower @lowerClass",
			"-passes=shrink": "shrink @shrink, ShrinkPass @shrinkClass",
			"-fold-sums":     "FoldSums @foldSums",

			"fully_ripe":                      "Ripe @ripe",
			"[[gnu::fully_ripe(1)]]":          "Ripe @ripe",
			"[[clang::fully_ripe]]":           "",
			"__attribute__((__fully_ripe__))": "Ripe @ripe",
			"RipeAttr":                        "Ripe @ripe",
			"attr::Ripe":                      "Ripe @ripe",
			"__builtin_peelf":                 "Peel @peel",
			"__builtin_ant_march":             "__builtin_ant_march @marchBuiltin, int_ant_march @march",
			"_ZN4farm4Barn4fillEm":            "farm::Barn::fill @fillCountBody, farm::Barn::fill @fillCount",
			"__ZNK4farm4Barn4sizeEv":          "farm::Barn::size @sizeConst",
			"_ZN4farm4Barn4sizeEv.cold+0x1f":  "farm::Barn::size @size",
			"_ZN4farm4Barn4sizeEc":            "farm::Barn::size @size?, farm::Barn::size @sizeConst?",
			"_ZTVN4farm4BarnE":                "farm::Barn @barn",
			"_ZN4Barn4sizeEv":                 "",
			"_Z5localv":                       "_Z5localv @local?",
		})
	})
}

func TestSpellingsInFilesLeadToTheirSource(t *testing.T) {
	forEachSpelledLayout(t, func(t *testing.T, files markedFiles, r *rig) {
		files.expectDefinitions(t, r, map[string]string{
			"@copyCall llvm":     "int_copy @copy",
			"@copyCall i64(":     "int_copy @copy",
			"@copyDeclared ":     "int_copy @copy",
			"@fastCall ":         "int_copy_fast @fast",
			"@fillCall 4farm":    "farm::Barn::fill @fillInt",
			"@localCall _Z":      "_Z5localv @local?",
			"@run shrink":        "shrink @shrink, ShrinkPass @shrinkClass",
			"@run -enable":       "EnableDigging @digging",
			"@lldRun -help":      "help @lldHelp, help @clangHelp",
			"@antMir ADDrr":      "ADD @antAdd, Forms::rr @antForms",
			"@beeMir ADDrr":      "ADDrr @beeAdd",
			"@antMir r1":         "R1 @r1",
			"@antMir legregs":    "LegRegs @legs",
			"@antMir killed":     "",
			"@addUse int":        "Sum_AddOp @add",
			"@addGeneric sum":    "Sum_AddOp @add",
			"@function total":    "Sum_Total @total",
			"@function sum":      "sum.int.add @function",
			"@leftUse AddOp":     "Sum_AddOp @add",
			"@leftUse getLeft":   "Sum_AddOp::left_side @left",
			"@setUse getLeft":    "Set_AddOp::left_side @setAdd?",
			"@adaptor getRight":  "Sum_AddOp::right @right?",
			"@fold getLeft":      "Sum_AddOp::left_side @left?",
			"@fold AddOp":        "Sum_AddOp @add?",
			"@sourUse err_":      "err_sour @errSour",
			"@ripeUse RipeAttr":  "Ripe @ripe",
			"@daysUse getDays":   "Ripe::Days @days",
			"@ripeGNU fully":     "Ripe @ripe",
			"@peelCall fully":    "",
			"@peelCall __built":  "Peel @peel",
			"@peelUse BI__built": "Peel @peel",
		})
	})
}

func TestSpellingsLeadToTheirUses(t *testing.T) {
	const (
		copies = "@copy @pattern @copyUse @copyDeclared @copyCall"
		adds   = "@add @adaptor @leftUse @mixedUse @fold? @addUse @addGeneric"
	)
	forEachSpelledLayout(t, func(t *testing.T, files markedFiles, r *rig) {
		files.expectReferences(t, r, map[string]string{
			"llvm.copy.p0":            copies,
			"Intrinsic::copy":         copies,
			"@copy int_copy":          copies,
			"@copyCall llvm":          copies,
			"@copyUse copy;":          copies,
			"llvm.copy.fast":          "@fast @fastUse @fastCall",
			"int_copy":                "@copy @pattern",
			"sum.int.add":             adds,
			"sum::AddOp":              adds,
			"set.add":                 "@setAdd @setUse @setAddUse",
			"sum::AddOp::getLeftSide": "@leftUse @mixedUse? @fold?",
			"-fno-seeds":              "@seeds @barren @seedsUse",
			"@lldHelp help":           "@lldHelp @lldHelpUse?",
			"-enable-digging":         "@digging @diggingUse",
			"diag::err_sour":          "@errSour @warnSour @warnOld @sourUse",
			"-Wold-sour":              "@warnOld @oldUse",
			"shrink":                  "@shrinkClass @shrink?",
			"fold-sums":               "@foldSums @foldSumsUse",
			"[[fully_ripe]]":          "@ripe @ripeUse @daysUse @ripeGNU",
			"__builtin_peel":          "@peel @peelUse @peelCall",
			"__builtin_ant_march":     "@marchBuiltin @march @marchUse",
			"_ZN4farm4Barn4fillEm":    "@fillCount @fillCountBody @fillCountUse",
			"@antMir ADDrr":           "@antAddUse? @antMir",
		})
	})
}

func (files markedFiles) diagnostics(r *rig, request api.DiagnosticRequest) string {
	r.t.Helper()
	answer, err := r.Diagnostic(r.context(), &request)
	check(r.t, err)
	var marks []string
	for _, d := range answer.Symbols {
		marks = append(marks, files.markOf(d.Path, d.Line, d.Confidence))
	}
	if answer.More {
		marks = append(marks, "more")
	}
	return strings.Join(marks, " ")
}

func TestAMessageLeadsToItsDiagnostic(t *testing.T) {
	forEachSpelledLayout(t, func(t *testing.T, files markedFiles, r *rig) {
		for text, want := range map[string]string{
			"a.c:1:2: error: pear 'p' is too sour":                 "@errSour @warnSour? @warnOld? @errIs?",
			"a.c:1:2: warning: plum 'p' is too sour [-Wold-sour]":  "@warnOld @warnSour? @errSour? @errIs?",
			"error: plum 'p' is too sour [-Werror,-Wsour]":         "@warnSour @warnOld? @errSour? @errIs?",
			"pear 'p' is too sour":                                 "@errSour? @warnOld? @warnSour? @errIs?",
			"warning: picked 2 times [-W#user]":                    "@warnUser @notePicked?",
			"a.c:3:4: note: picked 1 time\n  3 | pick();\n    | ^": "@notePicked",
			"the harvest of this year is late":                     "@errIs?",
			"nothing like it":                                      "",
		} {
			if got := files.diagnostics(r, api.DiagnosticRequest{Text: text}); got != want {
				t.Errorf("%q:\n got %s\nwant %s", text, got, want)
			}
		}
		limited := api.DiagnosticRequest{Text: "error: pear 'p' is too sour", Limit: 1}
		if got := files.diagnostics(r, limited); got != "@errSour more" {
			t.Errorf("with a limit, got %s", got)
		}
		for text, want := range map[string]api.Problem{" ": api.BadRequest, strings.Repeat("x", 1<<20): api.OverLimit} {
			_, err := r.Diagnostic(t.Context(), &api.DiagnosticRequest{Text: text})
			if problem, ok := errors.AsType[*api.Error](err); !ok || problem.Problem != want {
				t.Errorf("a message of %d bytes gives %v", len(text), err)
			}
		}
	})
}

func TestSpellingsAreResolvedInEachRepo(t *testing.T) {
	files := spelledFiles(t)
	fork := maps.Clone(files)
	for path, change := range map[string][2]string{
		"mlir/include/mlir/IR/OpBase.td":               {"opName = m", `opName = m # "2"`},
		"llvm/include/llvm/IR/Intrinsics.td":           {"int_copy_fast", "int_copy_swift"},
		"clang/include/clang/Basic/DiagnosticKinds.td": {"too sour", "too tart"},
	} {
		fork[path] = strings.Replace(fork[path], change[0], change[1], 1)
	}
	r := newRig(t, layout{slices: 2}).put(repos{"fork": fork, "main": files, "other": {"a.c": "int a;\n"}}).serve()
	describe := func(symbols ...api.Symbol) (text string) {
		for _, s := range symbols {
			text += fmt.Sprint(s.Name, s.Repos)
		}
		return text
	}
	for _, hidden := range []string{"", "fork"} {
		r.hidden = hidden
		for asked, want := range map[string][2]string{
			"set.add":           {"Set_AddOp[main]", "Set_AddOp[main]"},
			"llvm.copy.fast.p0": {"int_copy[fork]int_copy_fast[main]", "int_copy_fast[main]"},
			"llvm.copy.swift":   {"int_copy[main]int_copy_swift[fork]", "int_copy[main]"},
			"-fno-seeds":        {"fno_seeds[fork main]", "fno_seeds[main]"},
		} {
			if got := describe(r.definitionsOf(api.Subject{Symbol: asked})...); got != want[min(len(hidden), 1)] {
				t.Errorf("without %q, %s is %s", hidden, asked, got)
			}
		}
		answer, err := r.Diagnostic(r.context(), &api.DiagnosticRequest{Text: "error: pear 'p' is too tart"})
		check(t, err)
		want := map[string]string{"": "err_sour[fork]", "fork": "err_is[main]"}
		if got := describe(answer.Symbols[0].Symbol); got != want[hidden] {
			t.Errorf("without %q, the message is of %s", hidden, got)
		}
	}
}

func TestAWarningFlagLeadsToTheUsesOfAllItsDiagnostics(t *testing.T) {
	files := spelledFiles(t)
	for i := range 120 {
		name := fmt.Sprint("warn_with_a_name_as_long_as_many_are_", i)
		files["clang/include/clang/Basic/DiagnosticKinds.td"] += "def " + name + ` : Warning<"">, InGroup<Sour>;` + "\n"
		files["clang/lib/Many.cpp"] += fmt.Sprintf("int v%d = diag::%s;\n", i, name)
	}
	uses := serveFiles(t, files).usesOf(api.ReferencesRequest{
		Subject: api.Subject{Symbol: "-Wsour"}, Filter: "path:Many.cpp", Paging: api.Paging{Lines: 1000},
	})
	if len(uses) != 120 {
		t.Errorf("got %d uses", len(uses))
	}
}

func TestOddSpellingsFindNothing(t *testing.T) {
	files := spelledFiles(t)
	r := serveFiles(t, files)
	long := strings.Repeat("x", 4000)
	for _, text := range []string{
		"-", "--", "-=", `-x"\/(`, "-x\xff", "-x\x01", "-" + long, "llvm." + long, long + "." + long, "_Z" + long,
		"_Z", "[[]]", "x-" + long, "__builtin_" + long, "X" + long + "Op", "-xé", "-x$1", "llvm.$1", "x-y<(>",
	} {
		files.expectDefinitions(t, r, map[string]string{text: ""})
		files.expectReferences(t, r, map[string]string{text: ""})
	}
}

func TestOrdinaryNamesKeepTheirAnswers(t *testing.T) {
	files := spelledFiles(t)
	files["lib/own.cpp"] = "int fully_ripe; // @ownRipe\nnamespace sum { struct AddOp {}; } // @ownOp\nint shrink; // @ownShrink\n"
	files.expectDefinitions(t, serveFiles(t, files), map[string]string{
		"fully_ripe": "fully_ripe @ownRipe", "sum::AddOp": "sum::AddOp @ownOp", "shrink": "shrink @ownShrink",
		"-shrink": "shrink @shrink, ShrinkPass @shrinkClass",
	})
}

// A dialect or a clang in a repo of its own lacks the files that define the classes.
func TestSpellingsNeedNoBaseClasses(t *testing.T) {
	files := spelledFiles(t)
	delete(files, "mlir/include/mlir/IR/OpBase.td")
	delete(files, "llvm/include/llvm/Option/OptParser.td")
	files.expectDefinitions(t, serveFiles(t, files), map[string]string{
		"sum.int.add": "Sum_AddOp @add", "sum::AddOp::getLeftSide": "Sum_AddOp::left_side @left",
		"-fno-seeds": "fno_seeds @seeds", "-crop=rye": "crop_EQ @crop",
	})
}
