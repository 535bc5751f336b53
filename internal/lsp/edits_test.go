package lsp

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const (
	shapeSize = "lib/shape.cpp: int Shape::[size]() const { return area(); }"
	bagSize   = "include/geo/shape.h: int [size]() const { return 0; }"
)

// Either side may have been saved in any of these ways.
func TestLineEndsAndByteOrderMarks(t *testing.T) {
	clean := tree{
		"a.h": "int first(); int second();\n",
		"b.c": "int x = 1; int y = x;\n#include \"a.h\"\nint z = second();\n",
	}
	forms := map[string]func(string) string{
		"clean":             func(text string) string { return text },
		"CRLF":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":               func(text string) string { return "\ufeff" + text },
		"no final line end": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"UTF-16": func(text string) string {
			return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
		},
	}
	trees := repos{}
	for name, form := range forms {
		trees[strings.ReplaceAll(name, " ", "-")] = tree{"a.h": form(clean["a.h"]), "b.c": form(clean["b.c"])}
	}
	server := startTine(t, trees)
	for repo := range trees {
		for saved, onDisk := range trees {
			t.Run(repo+" saved as "+saved, func(t *testing.T) {
				e := server.session(t, checkOut(t, t.TempDir(), onDisk))
				e.config.Repo = repo
				e.start().open("b.c")
				e.expect("definition", e.at("b.c", "z = ^second"), "a.h: int first(); int [second]();")
				e.expect("references", e.at("b.c", "= ^x"), "b.c: int [x] = 1; int y = x;", "b.c: int x = 1; int y = [x];")
			})
		}
	}
}

func TestCheckoutThatDiffers(t *testing.T) {
	onDisk := edited(t, shapes(t), shapeFile,
		"void Shape::scale(int factor) {}\n", "",
		"int total(", "void Shape::scale(int factor) {}\n\n\tint\ntotal(",
		"  scale(2);", "  // scale(2);",
		"int Shape::size() const { return area(); }\n", "")
	onDisk = edited(t, onDisk, mainFile, "Square &square", "Square &s", "square.scale(3)", "s.scale(3); s.scale(4)")
	e := edit(t, shapes(t), onDisk)
	e.expect("definition", e.at(header, "^scale(int"), scaleByInt)
	e.expect("definition", e.at(header, "^total"), "lib/shape.cpp: [total](const Shape &first, const Shape &second) {")
	e.expect("definition", e.at(header, "^size"), "copy "+shapeSize)
	e.expect("references", e.at(header, "^scale(int"), scaleByInt, "include/geo/shape.h: void [scale](int factor);",
		"lib/main.cpp: s.[scale](3); s.scale(4);", "lib/main.cpp: s.scale(3); s.[scale](4);")
}

func TestEditsThatChangeAMeaning(t *testing.T) {
	e := edit(t, shapes(t), shapes(t))
	e.replace(mainFile, "scale(3)", `scale("3%")`)
	e.expect("definition", e.at(mainFile, "square.^scale"), scaleByText)
	e.expect("references", e.at(header, "^scale(int"),
		scaleByInt, "include/geo/shape.h: void [scale](int factor);", "lib/shape.cpp: [scale](2);")

	// The line of the name stays as it is.
	e.replace(mainFile, "run(Square &square", "run(Bag &square")
	e.expect("definition", e.at(mainFile, "square.^size"), bagSize)
	e.expect("references", e.at(header, "^size() const { return 0"), bagSize, "lib/main.cpp: int count = square.[size]();")

	e.replace(mainFile, "  return Red;", "  int Red = 1;\n  return Red;")
	e.expect("definition", e.at(mainFile, "return ^Red"), "lib/main.cpp: int [Red] = 1;")
	e.expect("references", e.at(header, "^Red"), "include/geo/shape.h: enum Color { [Red], Green };")

	// Closing the buffer brings back the file on disk.
	e.notify("textDocument/didClose", e.at(mainFile, "^"))
	delete(e.texts, e.absolute(mainFile))
	e.expect("definition", e.at(mainFile, "square.^size"), shapeSize)
}

func TestNewlyTypedNames(t *testing.T) {
	e := edit(t, shapes(t), shapes(t))
	run := e.root("Call", mainFile, "^run")
	e.replace(mainFile, "int helper(", "int fresh(Tile *tile, Bag bag) {\n"+
		"  auto &same = *tile;\n  same.scale(bag.size()); // scale\n  return same.size() + Green;\n}\nint helper(")
	e.expect("definition", e.at(mainFile, "same.^scale"), scaleByInt)
	e.expect("definition", e.at(mainFile, "bag.^size"), bagSize)
	e.expect("definition", e.at(mainFile, "same.^size"), shapeSize)
	e.expect("definition", e.at(mainFile, "^Green"), "include/geo/shape.h: enum Color { Red, [Green] };")
	e.expect("definition", e.at(mainFile, "// ^scale"))
	e.expect("references", e.at(mainFile, "= *^tile"),
		"lib/main.cpp: int fresh(Tile *[tile], Bag bag) {", "lib/main.cpp: auto &same = *[tile];")
	e.expectCalls("incoming", e.root("Call", header, "^scale(int"),
		"fresh at lib/main.cpp: same.[scale](bag.size()); // scale", "run at lib/main.cpp: square.[scale](3);",
		"geo::Shape::scale at lib/shape.cpp: [scale](2);")

	// The item is from before the edits.
	e.replace(mainFile, "helper(count) + generated(square)", "fresh(0, bag) + total(square, square)")
	e.expectCalls("outgoing", run,
		"geo::Shape::scale at lib/main.cpp: square.[scale](3);",
		"geo::Shape::size at lib/main.cpp: int count = square.[size]();", "geo::total at "+totalInMain,
		"fresh at lib/main.cpp: return [fresh](0, bag) + total(square, square);",
		"geo::total at lib/main.cpp: return fresh(0, bag) + [total](square, square);")

	// A name whose header is not included yet is a guess.
	e.replace("lib/plain.c", "2 * norm(p)", "other(p)")
	e.expect("definition", e.at("lib/plain.c", "^other"), "lib/main.cpp: int [other](Shape &shape) {")
	if got := e.hover("lib/plain.c", "^other"); !strings.Contains(got, "A guess: it is newly typed") {
		t.Errorf("the hover is %q", got)
	}
}

func TestNewMethodAcrossBuffers(t *testing.T) {
	e := edit(t, shapes(t), shapes(t))
	e.replace(header, "  int side;", "  void grow();\n  int side;")
	e.replace(shapeFile, "int total(", "void Square::grow() { side++; }\nint total(")
	e.replace(mainFile, "  square.scale(3);", "  square.grow();")
	body := "lib/shape.cpp: void Square::[grow]() { side++; }"
	e.expect("definition", e.at(mainFile, "^grow"), body)
	e.expect("declaration", e.at(mainFile, "^grow"), "include/geo/shape.h: void [grow]();")
	at := e.at(shapeFile, "^grow")
	e.expect("references", at, body, "include/geo/shape.h: void [grow]();", "lib/main.cpp: square.[grow]();")
	at["context"] = object{"includeDeclaration": false}
	e.expect("references", at, "lib/main.cpp: square.[grow]();")
}

func TestFilesThatTheIndexLacks(t *testing.T) {
	onDisk := shapes(t)
	onDisk["include/geo/ring.h"] = "#include \"geo/shape.h\"\nstruct Ring : geo::Shape { int radius; };\n"
	e := edit(t, shapes(t), onDisk)
	const text = "#include \"geo/ring.h\"\nint f(Ring r) { r.scale(\"x\"); return r.radius; }\n"
	e.openText("lib/unsaved.cpp", text)
	e.expect("definition", e.at("lib/unsaved.cpp", "r.^scale"), scaleByText)
	e.expect("definition", e.at("lib/unsaved.cpp", "r.^radius"),
		"include/geo/ring.h: struct Ring : geo::Shape { int [radius]; };")
	e.expectTypes("supertypes", e.root("Type", "lib/unsaved.cpp", "^Ring r"), "include/geo/shape.h: class [Shape] {")

	e.open("include/geo/ring.h")
	e.expectTypes("subtypes", e.root("Type", header, "class ^Shape"),
		"include/geo/shape.h: class [Square] : public Shape {",
		"include/geo/ring.h: struct [Ring] : geo::Shape { int radius; };")

	outside := t.TempDir() + "/scratch.cpp"
	e.openText(outside, "#include \"geo/shape.h\"\nint g(geo::Square s) { return s.size(); }\n")
	e.expect("definition", e.at(outside, "s.^size"), shapeSize)

	untitled := object{"textDocument": object{"uri": "untitled:1"}, "position": protocol.Position{}}
	e.expect("definition", untitled)
}

func TestEditedTableGen(t *testing.T) {
	e := edit(t, shapes(t), shapes(t))
	e.replace(armFile, "def ADD", "class Wide<int R0> : ArmInst { let Size = R0; }\ndef SUB : Wide<8>;\n\ndef ADD")
	e.expect("definition", e.at(armFile, ": ^Wide"), "lib/Arm/Arm.td: class [Wide]<int R0> : ArmInst { let Size = R0; }")
	e.expect("definition", e.at(armFile, "= ^R0"), "lib/Arm/Arm.td: class Wide<int [R0]> : ArmInst { let Size = R0; }")
	e.expect("definition", e.at(armFile, "{ let ^Size"), "include/Target.td: int [Size] = 0;")
	e.expect("references", e.at(armFile, "def ADD : ^ArmInst"), "lib/Arm/Arm.td: class [ArmInst] : Instruction;",
		"lib/Arm/Arm.td: class Wide<int R0> : [ArmInst] { let Size = R0; }", "lib/Arm/Arm.td: def ADD : [ArmInst] {")

	e.openText("lib/Mips/New.td", "def Pair { Register First = R0; }\n")
	e.expect("definition", e.at("lib/Mips/New.td", "^R0"), `lib/Mips/Mips.td: def [R0] : Register<"zero">;`)
	e.expect("references", e.at(armFile, "def ^R0"), `lib/Arm/Arm.td: def [R0] : Register<"r0">;`)
}

func TestEditedHierarchies(t *testing.T) {
	e := edit(t, shapes(t), shapes(t))
	const tile = "class Tile : public Square { int area() const; int size() const; };"
	e.replace(header, "class Tile : public Square {};", tile)
	e.replace(shapeFile, "int total(", "int Tile::area() const { return 1; }\nint total(")
	e.expect("implementation", e.at(shapeFile, "first.^area"), "include/geo/shape.h: int [area]() const override;",
		header+": "+strings.Replace(tile, "area", "[area]", 1))
	e.expect("implementation", e.at(shapeFile, "Shape::^size"))

	// Tile is cut off from Shape too.
	e.replace(header, "Square : public Shape", "Square")
	e.expect("implementation", e.at(header, "class ^Shape"))
	e.expectTypes("supertypes", e.root("Type", header, "class ^Square"))

	e.replace(armFile, "def ADD : ArmInst", "def SUB : ArmInst;\ndef ADD\n  : Instruction")
	e.expectTypes("subtypes", e.root("Type", armFile, "class ^ArmInst"), "lib/Arm/Arm.td: def [SUB] : ArmInst;")
	e.expectTypes("supertypes", e.root("Type", armFile, "^SUB"), "lib/Arm/Arm.td: class [ArmInst] : Instruction;")
	e.expectTypes("supertypes", e.root("Type", armFile, "^ADD"), "include/Target.td: class [Instruction] {")
}

// The names of these headers take several queries, and some would be syntax in one.
func TestManyHeadersOfAnEditedFile(t *testing.T) {
	names := []string{"a (1).h", "c++.h", "OR", "[x].h", "é.h"}
	for i := range 300 {
		names = append(names, fmt.Sprintf("header_with_a_long_name_%d.h", i))
	}
	files := tree{"root.h": "int last();\n", "lib/use.cpp": "#include <root.h>\n"}
	for i, name := range names {
		files["gen/"+name] = fmt.Sprintf("int f%d();\n", i)
		files["lib/use.cpp"] += fmt.Sprintf("#include \"%s\"\n", name)
	}
	files["lib/use.cpp"] += "int x = 0;\n"
	e := edit(t, files, files)
	e.replace("lib/use.cpp", "= 0", "= f0() + f1() + f3() + f4() + f304() + last()")
	for _, name := range []string{"f0", "f1", "f3", "f4", "f304", "last"} {
		got := e.hover("lib/use.cpp", " ^"+name+"()")
		if !strings.Contains(got, "int "+name+"()") || strings.Contains(got, "A guess") {
			t.Errorf("the hover of %s is %q", name, got)
		}
	}
}
