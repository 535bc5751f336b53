package lsp

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const (
	mainFile  = "lib/main.cpp"
	header    = "include/geo/shape.h"
	shapeFile = "lib/shape.cpp"
	armFile   = "lib/Arm/Arm.td"

	scaleByInt  = "lib/shape.cpp: void Shape::[scale](int factor) {}"
	scaleByText = "lib/shape.cpp: void Shape::[scale](const char *percent) {"
	totalBody   = "lib/shape.cpp: int [total](const Shape &first, const Shape &second) {"
	totalHead   = "include/geo/shape.h: int [total](const Shape &first, const Shape &second);"
	totalInMain = `lib/main.cpp: const char *note = "é😀"; count += [total](square, square);`
	totalInCopy = "copy gen/GenOps.inc: return geo::[total](shape, shape);"
)

func TestDefinitionAndDeclaration(t *testing.T) {
	e := edit(t, shapes(t), shapes(t))
	e.expect("definition", e.at(mainFile, "square.^scale(3)"), scaleByInt)
	e.expect("definition", e.at(mainFile, "shape.scale^("), scaleByText)
	e.expect("declaration", e.at(mainFile, "square.sc^ale(3)"), "include/geo/shape.h: void [scale](int factor);")
	e.expect("definition", e.at(shapeFile, "int ^total"), totalHead)
	e.expect("declaration", e.at(header, "int ^total"), totalBody)
	e.expect("definition", e.at(shapeFile, "first.^area"), "include/geo/shape.h: virtual int [area]() const = 0;")
	e.expect("definition", e.at(header, "^~Shape"), "lib/shape.cpp: Shape::[~Shape]() {}")
	e.expect("definition", e.at(mainFile, "helper(^count)"), "lib/main.cpp: int [count] = square.size();")
	e.expect("definition", e.at(mainFile, "geo/^shape.h"), "include/geo/shape.h: []#pragma once")
	e.expect("definition", e.at(mainFile, "^return helper"))
	e.expect("definition", e.at("lib/plain.c", "p->^x"), "lib/plain.c: struct point { int [x]; };")
	e.expect("definition", e.at(armFile, ": ^Instruction"), "include/Target.td: class [Instruction] {")
	e.expect("definition", e.at(armFile, "let ^Size"), "include/Target.td: int [Size] = 0;")
	e.expect("definition", e.at(armFile, "^Target.td"), "include/Target.td: []class Instruction {")
	e.expect("definition", e.at("lib/Arm/ArmUses.td", "^ADD"), "lib/Arm/Arm.td: def [ADD] : ArmInst {")
}

func TestGuessSkipsWhatTestsImitate(t *testing.T) {
	files := tree{
		"lib/a.cpp":     "template <class T> void f(T t) { t.flush(); }\n",
		"lib/stream.h":  "struct Stream { void flush(); };\n",
		"test/mock.cpp": "struct Mock { void flush(); };\n",
	}
	e := edit(t, files, files)
	e.expect("definition", e.at("lib/a.cpp", "^flush"), "lib/stream.h: struct Stream { void [flush](); };")
	if got := e.hover("lib/a.cpp", "^flush"); !strings.Contains(got, "A guess: ") {
		t.Errorf("the hover is %q", got)
	}
}

func TestReferencesInBothEncodings(t *testing.T) {
	server := startTine(t, repos{"main": shapes(t)})
	for _, isUTF8 := range []bool{false, true} {
		e := server.session(t, checkOut(t, t.TempDir(), shapes(t)))
		e.isUTF8 = isUTF8
		at := e.start().at(mainFile, "+= ^total")
		e.expect("references", at, totalBody, totalHead, totalInMain, totalInCopy)
		at["context"] = object{"includeDeclaration": false}
		e.expect("references", at, totalInMain, totalInCopy)

		e.replace(mainFile, `"; count +=`, `😀ü"; count -=`)
		e.expect("references", e.at(mainFile, "-= total^"), totalBody, totalHead, totalInCopy,
			`lib/main.cpp: const char *note = "é😀😀ü"; count -= [total](square, square);`)
	}
}

// manyCallers is a tree in which each of some files calls one function, on more lines than a page has.
func manyCallers(count, lines int) tree {
	files := tree{"used.h": "void used(int);\n"}
	for i := range count {
		text := fmt.Sprintf("#include \"used.h\"\nvoid caller%d() {\n", i)
		for line := range lines {
			text += fmt.Sprintf("  used(%d);\n", line)
		}
		files[fmt.Sprintf("lib/f%03d.c", i)] = text + "}\n"
	}
	return files
}

func TestLongAnswers(t *testing.T) {
	const count, lines = 70, 12
	indexed := manyCallers(count, lines)
	server := startTine(t, repos{"main": indexed})
	var fetched atomic.Int32
	server.intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/file") {
			fetched.Add(1)
		}
		return false
	}))
	// These come too late in the answer to be fetched unless they look changed.
	onDisk := edited(t, indexed, "lib/f068.c", "void caller", "\n\nvoid caller")
	onDisk = edited(t, onDisk, "lib/f069.c", "  used(3);\n", "")
	dir := checkOut(t, t.TempDir(), onDisk)
	e := server.session(t, dir).start()
	locations := ask[[]protocol.Location](e, "textDocument/references", e.at("used.h", "^used"))
	if len(locations) != count*lines {
		t.Errorf("there are %d references", len(locations))
	}
	for _, location := range locations {
		if got := e.describe(location.URI, location.Range); !strings.Contains(got, "[used](") {
			t.Errorf("%s is no reference", got)
		}
	}
	if got := fetched.Load(); got > minComparedFiles+3 {
		t.Errorf("%d files were fetched", got)
	}

	limited := server.session(t, dir)
	limited.config.Limit = 25
	limited.start()
	if got := ask[[]protocol.Location](limited, "textDocument/references", limited.at("used.h", "^used")); len(got) != 25 {
		t.Errorf("the limit left %d references", len(got))
	}
	limited.expectShown("only the first 25 references")
	root := limited.root("Call", "used.h", "^used")
	if got := ask[[]object](limited, "callHierarchy/incomingCalls", object{"item": root}); len(got) != 25 {
		t.Errorf("the limit left %d callers", len(got))
	}
	limited.expectShown("only the first 25 callers")
}

func TestHierarchies(t *testing.T) {
	e := edit(t, shapes(t), shapes(t))
	e.expect("implementation", e.at(shapeFile, "first.^area"), "include/geo/shape.h: int [area]() const override;")
	square := "include/geo/shape.h: class [Square] : public Shape {"
	tile := "include/geo/shape.h: class [Tile] : public Square {};"
	e.expect("implementation", e.at(mainFile, "other(^Shape"), square, tile)
	e.expectTypes("supertypes", e.root("Type", mainFile, "run(^Square"), "include/geo/shape.h: class [Shape] {")
	e.expectTypes("subtypes", e.root("Type", mainFile, "other(^Shape"), square)
	e.expectTypes("supertypes", e.root("Type", armFile, "def ^ADD"), "lib/Arm/Arm.td: class [ArmInst] : Instruction;")
	e.expectTypes("subtypes", e.root("Type", armFile, ": ^Instruction"),
		"lib/Arm/Arm.td: class [ArmInst] : Instruction;", "lib/Mips/Mips.td: def [ADD] : Instruction;")

	e.expectCalls("incoming", e.root("Call", header, "int ^total"), "run at "+totalInMain, "generated at "+totalInCopy)
	e.expectCalls("incoming", e.root("Call", shapeFile, "Square::^area"),
		"geo::Shape::size at lib/shape.cpp: int Shape::size() const { return [area](); }",
		"geo::total at lib/shape.cpp: return first.[area]() + second.area();",
		"geo::total at lib/shape.cpp: return first.area() + second.[area]();")
	e.expectCalls("outgoing", e.root("Call", "lib/plain.c", "^twice"),
		"norm at lib/plain.c: int twice(struct point *p) { return 2 * [norm](p); }")
}

type outlineNode struct {
	Name                  string
	Range, SelectionRange protocol.Range
	Children              []outlineNode
}

func outlineOf(t *testing.T, nodes []outlineNode) string {
	var parts []string
	for _, node := range nodes {
		if node.SelectionRange.Start.Line < node.Range.Start.Line || node.SelectionRange.End.Line > node.Range.End.Line {
			t.Errorf("the name of %+v is outside it", node)
		}
		if len(node.Children) > 0 {
			node.Name += "{" + outlineOf(t, node.Children) + "}"
		}
		parts = append(parts, node.Name)
	}
	return strings.Join(parts, " ")
}

func TestDocumentSymbolsFollowTheBuffer(t *testing.T) {
	e := edit(t, shapes(t), shapes(t))
	e.replace(header, "  int side;\n", "  int side, fresh;\n")
	e.replace(header, "Square {};", "Square {}; int after;")
	for path, want := range map[string]string{
		header: "geo{Shape{~Shape area scale scale size} Square{area side fresh} Tile after Bag{size} " +
			"Color{Red Green} total}",
		shapeFile:           "geo{Shape::~Shape Shape::scale Shape::scale Shape::size Square::area total}",
		"include/Target.td": "Instruction{Size} Register{Name}",
	} {
		if got := outlineOf(t, ask[[]outlineNode](e, "textDocument/documentSymbol", e.at(path, "^"))); got != want {
			t.Errorf("%s has\n%s, want\n%s", path, got, want)
		}
	}
}

func TestWorkspaceSymbols(t *testing.T) {
	e := edit(t, shapes(t), edited(t, shapes(t), shapeFile, "namespace", "\n\nnamespace"))
	for query, want := range map[string][]string{
		"TOT":        {totalBody},
		"Shape::sca": {scaleByInt, scaleByText},
		"ArmI":       {"lib/Arm/Arm.td: class [ArmInst] : Instruction;"},
		"":           nil,
		"a b(":       nil,
		"none.c:3":   nil,
	} {
		e.expectSymbols(query, want...)
	}

	e.replace(shapeFile, "int total(", "int totalOf(int n) { return n; }\nint total(")
	e.expectSymbols("geo::tot", totalBody, "lib/shape.cpp: int [totalOf](int n) { return n; }")
	e.expectSymbols("Bag::tot")
	e.replace(mainFile, "int helper(", "int assistant(")
	e.expectSymbols("helper")
}

func TestWorkspaceSymbolsOfAScope(t *testing.T) {
	files := tree{"a.h": "struct Dial { int getSetting(); };\n"}
	for i := range 2 * maxCompletedNames {
		files["a.h"] += fmt.Sprintf("int getS%d();\n", i)
	}
	edit(t, files, files).expectSymbols("Dial::getS", "a.h: struct Dial { int [getSetting](); };")
}

func TestCopyOfGeneratedFile(t *testing.T) {
	server := startTine(t, repos{"main": shapes(t)})
	e := server.session(t, checkOut(t, t.TempDir(), shapes(t))).start()
	found := e.expect("definition", e.at(mainFile, "^generated"),
		"copy gen/GenOps.inc: inline int [generated](geo::Shape &shape) {")
	copied := found[0].URI.FsPath()
	if info, err := os.Stat(copied); err != nil || info.Mode().Perm()&0o222 != 0 {
		t.Errorf("the copy is not read-only: %v, %v", info, err)
	}
	e.open(copied)
	e.expect("definition", e.at(copied, "^total"), totalBody)

	// An editor may take the copy for a project of its own.
	second := server.session(t, filepath.Dir(copied))
	second.config.CacheDir = e.config.CacheDir
	second.start().dir = e.dir
	second.expect("definition", second.at(copied, "^total"), totalBody)
}

func TestEscapedAndLinkedPaths(t *testing.T) {
	files := tree{"a b/é#1%.h": "int odd();\n", "lib/use.c": "#include \"a b/é#1%.h\"\nint x = odd();\n"}
	target := checkOut(t, filepath.Join(t.TempDir(), "c++ [x]?"), files)
	link := filepath.Join(t.TempDir(), "my link")
	must(t, os.Symlink(target, link))
	server := startTine(t, repos{"main": files})
	for _, dir := range []string{target, link} {
		e := server.session(t, dir).start()
		e.replace("a b/é#1%.h", "int", "long")
		e.expect("definition", e.at("lib/use.c", "= ^odd"), "a b/é#1%.h: long [odd]();")
		at := e.at("a b/é#1%.h", "^odd")
		// Editors differ in what they escape.
		at["textDocument"] = object{"uri": strings.ReplaceAll(string(uri.File(dir)), "%2B", "+") + "/a%20b/%c3%a9%231%25.h"}
		e.expect("references", at, "a b/é#1%.h: long [odd]();", "lib/use.c: int x = [odd]();")
	}

	// A link to a folder leads nowhere above that folder.
	inner := filepath.Join(t.TempDir(), "lib")
	must(t, os.Symlink(filepath.Join(target, "lib"), inner))
	e := server.session(t, inner).start()
	e.expect("definition", e.at("use.c", "= ^odd"), realPath(target)+"/a b/é#1%.h: int [odd]();")
}
