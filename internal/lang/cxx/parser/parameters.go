package parser

import (
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
)

// A ParameterList is a function's parameters in a form that ignores their names, defaults, qualifiers and spacing.
type ParameterList struct {
	Types   string
	IsConst bool
}

// ParseParameters reads a text that starts with a list such as "(const llvm::Twine &name) const".
func ParseParameters(text string) (list ParameterList, ok bool) {
	unit := preprocess.Run(preprocess.NewFile("", strings.ReplaceAll(text, "#", " ")), preprocess.Config{})
	defer unit.Release()
	p := &parser{stream: unit.Inclusions[0].Stream(nil)}
	if !p.is("(") {
		return list, false
	}
	function := p.functionType(ast.Void)
	if function == nil {
		return list, false
	}
	var types strings.Builder
	writeType(&types, function)
	return ParameterList{Types: types.String(), IsConst: function.IsConst}, true
}

func writeType(out *strings.Builder, node ast.Node) {
	switch n := node.(type) {
	case *ast.Decl:
		// The const of a parameter itself is no part of the function's type.
		if qualified, isConst := n.Type.(*ast.ConstType); isConst {
			writeType(out, qualified.Elem)
		} else {
			writeType(out, n.Type)
		}
		return
	case ast.Builtin:
		out.WriteString(strconv.Itoa(int(n)))
	case *ast.Name:
		out.WriteString(n.Last().Text)
		node = &ast.Sequence{Parts: n.Last().Args}
	case *ast.Literal:
		out.WriteString(n.Text)
	case *ast.ConstType:
		out.WriteString("const")
	case *ast.PointerType, *ast.ArrayType:
		out.WriteString("*")
	case *ast.ReferenceType:
		out.WriteString("&" + strconv.FormatBool(n.IsRValue))
	case *ast.FunctionType:
		out.WriteString(strconv.FormatBool(n.IsVariadic))
		withoutClauses := *n
		withoutClauses.Clauses = nil
		node = &withoutClauses
	}
	out.WriteString("(")
	ast.Children(node, func(child ast.Node) { writeType(out, child) })
	out.WriteString(")")
}
