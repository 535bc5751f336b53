package web_test

import "testing"

// shapes has a virtual method, two overloads, a field, a header that the repo lacks, and a name that is not declared.
func shapes() repos {
	return repos{"r": {
		"shape.h": `#include "config.h"
struct Shape {
  virtual int area() const;
  int sides;
};
/// Scales a <b>whole</b> number.
int scale(int value,
          int factor);
int scale(const char *text);
`,
		"box.h": `#include "shape.h"
struct Box : Shape {
  int area() const override { return scale(sides, 2); }
};
`,
		"use.cpp": `#include "box.h"
int measure(Shape &shape) {
  shape.sides = scale("four");
  return shape.area();
}
int report(Box &box) { return measure(box); }
`,
		"lost.cpp": "int lost(Unknown *p) { return p->nowhere; }\n",
	}}
}

func TestCallsOpenByLinks(t *testing.T) {
	s := serve(t, shapes(), setup{})
	symbol := s.get("/symbol?name=Box::area")
	callers := s.follow(symbol, "#calls a", "Callers")
	equal(t, "callers", callers.texts(".graph code")+" "+callers.texts(".via"), "measure via Shape::area")
	equal(t, "the call", s.follow(callers, ".graph .end a", "").address(), "/code/r/use.cpp?line=4:16#L4")
	above := s.follow(callers, "a.expand", "")
	equal(t, "their callers", above.texts("h1 code")+" "+above.texts(".graph code"), "measure report")
	equal(t, "the top", s.follow(above, "a.expand", "").texts(".empty"), "No call of it was found.")
	equal(t, "callees", s.follow(above, ".segments a", "Callees").texts(".graph code"), "scale|Shape::area")
	equal(t, "the calls of a field", s.get("/symbol?name=Shape::sides").texts("#calls"), "")
}

func TestReferencesByUseAndOverload(t *testing.T) {
	s := serve(t, shapes(), setup{})
	field := s.get("/symbol?name=Shape::sides")
	writes := s.follow(field, ".segments a", "Writes")
	equal(t, "writes", writes.texts("#references h3")+" "+writes.texts(".use"), "use.cpp write")
	equal(t, "reads", s.follow(writes, ".segments a", "Reads").texts("#references h3"), "box.h")

	one := s.follow(s.get("/symbol?repo=r&path=shape.h&at=9:5"), ".segments a", "Calls")
	equal(t, "one overload", one.texts("#references h3"), "use.cpp")
	equal(t, "all overloads", len(s.follow(one, ".segments a", "All overloads").all(".use")), 2)
}

func TestIncludesOpenByLinks(t *testing.T) {
	s := serve(t, shapes(), setup{})
	header := s.get("/code/r/shape.h")
	includers := s.follow(header, "a.action", "Includers")
	equal(t, "includers", includers.texts(".graph code"), "box.h")
	equal(t, "the #include", s.follow(includers, ".graph .end a", "").address(), "/code/r/box.h?line=1#L1")
	equal(t, "their includers", s.follow(includers, "a.expand", "").texts(".graph code"), "use.cpp")
	includes := s.follow(header, "a.action", "Includes")
	equal(t, "a missing header", includes.texts(".leaf")+" "+includes.texts(".graph .tag"), "config.h not in this repo")
}

func TestClusterPageLeadsToUnresolvedNames(t *testing.T) {
	s := serve(t, shapes(), setup{})
	names := s.follow(s.get("/cluster"), "a.measure", "")
	equal(t, "missing headers", names.texts("#headers code"), "config.h")
	share := names.texts(".share")
	equal(t, "the share alone", s.get(names.address()+"&part=share").texts(".share"), share)
	if share == "0.0%" || share == "" {
		t.Errorf("the share is %q, though a name is not declared", share)
	}
}
