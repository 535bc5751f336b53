package parser

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

func (p *parser) declarations(where position) (decls []*ast.Decl) {
	for p.release(); !p.atEnd(); p.release() {
		if p.accept(";") || p.accept("}") || where == inClass && p.accessSpecifier() {
			continue
		}
		if more, ok := p.declaration(decls, where); ok {
			specifiers := p.access | p.deprecation(0, p.pos)
			for _, d := range more[len(decls):] {
				d.Specifiers |= specifiers
			}
			decls = more
			continue
		}
		p.reset(0)
		p.skipDeclaration()
	}
	return decls
}

var accessWords = map[string]ast.Specifiers{"protected": ast.Protected, "private": ast.Private}

// accessSpecifier also accepts extensions such as Qt's `public slots:`.
func (p *parser) accessSpecifier() bool {
	isAccess := p.isKeyword("public") || p.isKeyword("protected") || p.isKeyword("private")
	if isAccess {
		p.access = accessWords[p.text()]
	}
	switch {
	case isAccess && p.peek(1) != ":" && p.peek(2) == ":":
		p.next()
	case !isAccess && (p.peek(1) != ":" || !p.atIdentifier() || p.at(p.pos+2).Kind != token.Identifier):
		return false
	}
	p.next()
	p.accept(":")
	return true
}

func (p *parser) skipDeclaration() {
	if p.atIdentifier() && looksLikeMacro(p.text()) {
		p.next()
		return
	}
	for !p.atEnd() && !p.accept(";") {
		if p.next().Kind == token.Braces {
			return
		}
	}
}

// declaration appends what one declaration declares.
func (p *parser) declaration(decls []*ast.Decl, where position) (_ []*ast.Decl, ok bool) {
	start := p.pos
	switch {
	case p.isKeyword("namespace") || p.is("inline") && p.peek(1) == "namespace":
		return p.namespace(decls)
	case p.is("extern") && p.at(p.pos+1).Kind == token.String && p.peek(2) == "{" && p.enter():
		defer p.leave()
		p.reset(p.pos + 2)
		return append(decls, p.inside(p.next().Block).declarations(atNamespace)...), true
	case p.is("static_assert") || p.is("_Static_assert"):
		p.next()
		return append(decls, &ast.Decl{Args: p.arguments()}), p.accept(";")
	}
	if p.is("extern") && p.peek(1) == "template" {
		p.next()
	}
	var head templateHead
	if !p.templateHeads(&head) {
		return nil, false
	}
	first := len(decls)
	if p.isKeyword("using") {
		decls, ok = p.using(decls, start)
	} else {
		decls, ok = p.simpleDeclaration(decls, where, start)
	}
	if ok && len(decls) > first {
		head.applyTo(decls[len(decls)-1])
		if head.lists != nil {
			p.finishSpan(decls[len(decls)-1], start)
		}
	}
	return decls, ok
}

func (p *parser) namespace(decls []*ast.Decl) ([]*ast.Decl, bool) {
	start := p.pos
	outer := &ast.Decl{Kind: ast.Namespace}
	if p.accept("inline") {
		outer.Specifiers = ast.Inline
	}
	p.next()
	if p.atIdentifier() {
		outer.Name = p.simpleName()
	}
	if p.accept("=") {
		outer.Kind = ast.NamespaceAlias
		outer.Type = p.typeName()
		p.finishSpan(outer, start)
		return append(decls, outer), outer.Type != nil && p.accept(";")
	}
	nest := []*ast.Decl{outer}
	for len(nest) < maxDepth && p.accept("::") {
		inner := &ast.Decl{Kind: ast.Namespace}
		if p.accept("inline") {
			inner.Specifiers = ast.Inline
		}
		inner.Name = p.simpleName()
		nest[len(nest)-1].Members = []*ast.Decl{inner}
		nest = append(nest, inner)
	}
	p.skipTrailingMacros()
	if p.depth+len(nest) >= maxDepth {
		p.stream.NoteGap()
		return nil, false
	}
	if !p.atBraces() {
		return nil, false
	}
	body := p.inside(p.next().Block)
	body.depth += len(nest)
	nest[len(nest)-1].Members = body.declarations(atNamespace)
	for _, d := range nest {
		d.Specifiers |= ast.Defined
		p.finishSpan(d, start)
	}
	return append(decls, outer), true
}

func (p *parser) using(decls []*ast.Decl, start int) ([]*ast.Decl, bool) {
	p.next()
	if p.atIdentifier() && p.peek(1) == "=" {
		d := &ast.Decl{Kind: ast.Alias, Name: p.simpleName()}
		p.next()
		var tag *ast.Decl
		if d.Type, tag = p.definingTypeID(); tag != nil {
			decls = append(decls, tag)
			nameAfterAlias(tag, d)
		}
		p.finishHead(d, start)
		p.finishSpan(d, start)
		return append(decls, d), d.Type != nil && p.accept(";")
	}
	kind := ast.Using
	isEnum := p.is("enum")
	if p.accept("namespace") || p.accept("enum") {
		kind = ast.UsingDirective
	}
	for more := true; more; more = p.accept(",") {
		p.accept("typename")
		name, ok := p.name(inType)
		if !ok {
			return nil, false
		}
		p.accept("...")
		d := &ast.Decl{Kind: kind, Name: name}
		if kind == ast.Using && repeatsQualifier(&name) {
			d.Specifiers = ast.Constructor
		} else if isEnum {
			d.Specifiers = ast.Scoped
		}
		p.finishSpan(d, start)
		decls = append(decls, d)
	}
	return decls, p.accept(";")
}

// nameAfterAlias lets a class or an enum without a name go by that of its first alias. The tag may be nil.
func nameAfterAlias(tag, alias *ast.Decl) {
	if tag != nil && tag.Ident() == nil && tag.Parent == nil {
		tag.Parent = alias
	}
}

// repeatsQualifier is true for Class::Class.
func repeatsQualifier(name *ast.Name) bool {
	return len(name.Parts) > 1 && name.Parts[len(name.Parts)-2].Text == name.Last().Text
}

// simpleDeclaration parses specifiers and declarators, with any initializers or a function's body.
func (p *parser) simpleDeclaration(decls []*ast.Decl, where position, start int) ([]*ast.Decl, bool) {
	specs := p.specifiers(where)
	if specs.tag != nil {
		decls = append(decls, specs.tag)
	}
	switch {
	case specs.typ == nil && (where == inBlock || !p.atName() && !p.is("~")):
		return nil, false
	case specs.typ == nil && p.atMacroCall():
		return append(decls, p.macroCall()), true
	case p.is(";") && (specs.hasKeyword || where != inBlock):
		p.next()
		if specs.tag == nil {
			decls = append(decls, &ast.Decl{Type: specs.typ, Specifiers: specs.flags})
		}
		return decls, true
	}
	for {
		d := p.initDeclarator(&specs, where, start)
		if d == nil {
			return nil, false
		}
		decls = append(decls, d)
		if d.Body != nil || p.accept(";") {
			return decls, true
		}
		if !p.accept(",") {
			// A macro that is not defined may have hidden the semicolon.
			return decls, where != inBlock && d.Kind == ast.Function && p.token().Kind == token.Identifier
		}
	}
}

// atMacroCall is true at NAME(...) that is neither a constructor nor the definition of a function.
func (p *parser) atMacroCall() bool {
	if !p.atIdentifier() || p.peek(1) != "(" || p.text() == p.className {
		return false
	}
	after := p.at(p.afterBrackets(p.pos + 1))
	isOldStyle := p.language == C && after.Kind == token.Identifier && !looksLikeMacro(p.text())
	return after.Kind != token.Braces && !isOldStyle
}

func (p *parser) macroCall() *ast.Decl {
	if start := p.pos; p.at(p.afterBrackets(start+1)).Text == "->" {
		if guide := p.deductionGuide(); guide != nil {
			return guide
		}
		p.reset(start)
	}
	name := p.simpleName()
	call := &ast.Call{Callee: &name, Args: p.arguments()}
	return &ast.Decl{Args: []ast.Node{call}}
}

func (p *parser) initDeclarator(specs *declSpecs, where position, start int) *ast.Decl {
	d := &ast.Decl{Kind: ast.Variable, Specifiers: specs.flags}
	if !p.bindings(d, specs) && !p.declarator(d, specs.typ, where) {
		return nil
	}
	switch {
	case d.Is(ast.Typedef):
		d.Kind = ast.Alias
		nameAfterAlias(specs.tag, d)
		p.skipTrailingMacros()
		p.finishHead(d, start)
	case d.FunctionType() != nil:
		if !p.function(d, start) {
			return nil
		}
	case specs.typ == nil && p.language == Cxx || where == inBlock && d.Name.IsQualified():
		return nil
	default:
		p.skipTrailingMacros()
		p.finishHead(d, start)
		if !p.initializer(d, where) {
			return nil
		}
	}
	p.finishSpan(d, start)
	return d
}

// bindings parses the [a, b] of a structured binding, or stays where it is.
func (p *parser) bindings(d *ast.Decl, specs *declSpecs) bool {
	open := p.pos
	if p.is("&") || p.is("&&") {
		open++
	}
	if !specs.hasKeyword || p.at(open).Text != "[" || !p.isIdentifierAt(open+1) {
		return false
	}
	d.Kind = ast.Bindings
	d.Type = p.pointerOperators(specs.typ)
	for p.next(); p.atIdentifier(); p.accept(",") {
		binding := &ast.Decl{Kind: ast.Binding, Parent: d, Name: p.simpleName()}
		p.finishSpan(binding, p.pos-1)
		d.Members = append(d.Members, binding)
	}
	p.accept("]")
	return true
}

func (p *parser) initializer(d *ast.Decl, where position) bool {
	if where == inClass && p.accept(":") {
		width := p.binary(1)
		if width == nil {
			return false
		}
		d.Args = []ast.Node{&ast.Sequence{Parts: []ast.Node{width}}}
		p.skipTrailingMacros()
	}
	switch {
	case p.is("("):
		d.Specifiers |= ast.DirectInit
		d.Args = p.arguments()
	case p.atBraces():
		d.Args = append(d.Args, &ast.List{Block: p.next().Block})
	case p.accept("="):
		d.Args = append(d.Args, p.listItem(p.assignment))
	}
	return true
}
