package sema

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

func (u *unit) literal(n *ast.Literal, scope *types.Scope) types.Value {
	switch {
	case n.Text == "this":
		if this := u.this(scope); this != nil {
			return types.Value{Type: types.PointerTo(this.Type)}
		}
		return unknownValue
	case n.Text == "nullptr":
		return basicValue(ast.NullPointer)
	case n.Kind == token.Identifier:
		return basicValue(ast.Bool)
	case n.Kind == token.Char:
		return basicValue(characterType(n.Text))
	case n.Kind == token.String:
		elem := types.Basic(characterType(n.Text)).WithConst(true)
		return types.Value{Type: types.ArrayOf(elem, types.ConstantOf(int64(len(n.Text)-1))), Category: types.LValue}
	}
	return numberValue(n.Text)
}

func characterType(literal string) ast.Builtin {
	switch {
	case literal[0] == 'L':
		return ast.WideChar
	case literal[0] == 'U':
		return ast.Char32
	case literal[0] == 'u' && !strings.HasPrefix(literal, "u8"):
		return ast.Char16
	}
	return ast.Char
}

func numberValue(text string) types.Value {
	text = strings.ToLower(text)
	value, isInteger := token.Token{Kind: token.Number, Text: text}.Integer()
	if !isInteger {
		switch last := text[len(text)-1]; {
		case last == 'f':
			return basicValue(ast.Float)
		case last == 'l':
			return basicValue(ast.LongDouble)
		case last == '.' || last >= '0' && last <= '9':
			return basicValue(ast.Double)
		}
		return unknownValue
	}
	const maxInt, maxUnsigned = 1<<31 - 1, 1<<32 - 1
	isUnsigned := strings.Contains(text, "u")
	isDecimal := text[0] != '0'
	signed := ast.Int
	unsigned := ast.Unsigned
	switch magnitude := uint64(value); {
	case strings.Contains(text, "ll"):
		signed = ast.LongLong
		unsigned = ast.UnsignedLongLong
	case strings.Contains(text, "l") || magnitude > maxUnsigned || magnitude > maxInt && isDecimal && !isUnsigned:
		signed = ast.Long
		unsigned = ast.UnsignedLong
	case magnitude > maxInt:
		isUnsigned = true
	}
	if isUnsigned || value < 0 {
		signed = unsigned
	}
	return types.Value{Type: types.Basic(signed), IsZero: value == 0}
}
