package parser

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// tagType parses what starts with class, struct, union or enum: a definition, a declaration or a use.
func (p *parser) tagType(specs *declSpecs) ast.Node {
	if !p.enter() {
		return nil
	}
	defer p.leave()
	start := p.pos
	d := &ast.Decl{Kind: ast.Class}
	switch p.next().Text {
	case "class":
		d.Specifiers |= ast.ClassKey
	case "union":
		d.Specifiers |= ast.Union
	case "enum":
		d.Kind = ast.Enum
		if p.acceptKeyword("class") || p.accept("struct") {
			d.Specifiers |= ast.Scoped
		}
	}
	p.skipMacrosBeforeTagName()
	if p.atName() {
		name, ok := p.name(inType)
		if !ok {
			return nil
		}
		d.Name = name
	}
	afterName := p.pos
	p.tagHead(d)
	isDeclaration := p.is(";") && d.Ident() != nil && specs.flags&(ast.Friend|ast.Typedef) == 0
	if !p.atBraces() && !isDeclaration {
		p.reset(afterName)
		if d.Ident() == nil {
			return nil
		}
		return &ast.NamedType{Name: d.Name, Elaborated: true}
	}
	p.finishHead(d, start)
	if p.atBraces() {
		p.tagBody(d)
	}
	p.finishSpan(d, start)
	specs.tag = d
	return &ast.DefinedType{Decl: d}
}

func (p *parser) skipMacrosBeforeTagName() {
	for p.atIdentifier() && looksLikeMacro(p.text()) {
		next := p.pos + 1
		if p.at(next).Text == "(" {
			next = p.afterBrackets(next)
		}
		if !p.isIdentifierAt(next) || p.at(next).Text == "final" {
			return
		}
		if after := p.at(next + 1).Text; after != "{" && after != ":" && after != "final" && !looksLikeMacro(after) {
			return
		}
		p.reset(next)
	}
}

// tagHead parses the bases of a class, or the underlying type of an enum.
func (p *parser) tagHead(d *ast.Decl) {
	if p.is("final") && (p.peek(1) == ":" || p.peek(1) == "{") {
		p.next()
		d.Specifiers |= ast.Final
	}
	if p.language == C && d.Kind == ast.Class || !p.accept(":") {
		return
	}
	if d.Kind == ast.Enum {
		d.Type = p.specifiers(inTypeID).typ
		return
	}
	for more := true; more; more = p.accept(",") {
		for p.is("public") || p.is("protected") || p.is("private") || p.is("virtual") {
			p.next()
		}
		base := p.expansion(p.typeName())
		if base == nil {
			return
		}
		d.Args = append(d.Args, base)
	}
}

func (p *parser) tagBody(d *ast.Decl) {
	d.Specifiers |= ast.Defined
	d.Body = &ast.Body{Block: p.next().Block}
	if d.Kind == ast.Class && d.Ident() == nil && p.is(";") {
		d.Specifiers |= ast.Anonymous
	}
	switch {
	case p.depth >= maxDepth:
		p.stream.NoteGap()
	case d.Kind == ast.Enum:
		d.Members = p.inside(d.Body.Block).enumerators(d)
	case p.language == C || d.Is(ast.Anonymous):
		// What such a body declares is seen outside it.
		d.Body.Parsed = p.inside(d.Body.Block).members(d)
	}
}

func (p *parser) enumerators(enum *ast.Decl) (enumerators []*ast.Decl) {
	for p.release(); !p.atEnd(); p.release() {
		if !p.atIdentifier() || p.peek(1) == "(" {
			p.skipToken()
			continue
		}
		d := &ast.Decl{Kind: ast.Enumerator, Parent: enum, Name: p.simpleName()}
		for p.atIdentifier() || p.is("(") {
			p.skipToken()
		}
		d.Specifiers = p.deprecation(1, p.pos+1)
		if p.accept("=") {
			d.Args = []ast.Node{p.listItem(p.conditional)}
		}
		p.finishHead(d, 0)
		p.finishSpan(d, 0)
		enumerators = append(enumerators, d)
	}
	return enumerators
}

func (p *parser) members(class *ast.Decl) *ast.Members {
	p.className = class.Text()
	if class.Is(ast.ClassKey) {
		p.access = ast.Private
	}
	members := &ast.Members{Decls: p.declarations(inClass)}
	members.Named = make(map[string][]*ast.Decl, len(members.Decls))
	p.indexMembers(members, members.Decls, 0)
	return members
}

func (p *parser) indexMembers(members *ast.Members, decls []*ast.Decl, depth int) {
	for _, d := range decls {
		name := d.Text()
		switch {
		case d.Is(ast.Friend):
			if d.Kind == ast.Function {
				members.Friends = append(members.Friends, d)
			}
			continue
		case p.language == C && !d.Is(ast.Anonymous) && d.IsType():
			continue
		case d.Is(ast.Anonymous) && d.Body.Parsed != nil && depth < maxAnonymousDepth:
			p.indexMembers(members, d.Body.Parsed.Decls, depth+1)
		case d.Kind == ast.Enum && !d.Is(ast.Scoped):
			p.indexMembers(members, d.Members, depth)
		case d.Is(ast.Constructor):
			name = ast.ConstructorName
		}
		if name != "" {
			members.Named[name] = append(members.Named[name], d)
		}
	}
}

// finishHead keeps the text of the tokens from start, if a macro made any part of the declaration that matters.
func (p *parser) finishHead(d *ast.Decl, start int) {
	name := d.Ident()
	if name == nil || p.pos <= start {
		return
	}
	first, last := p.at(start), p.at(p.pos-1)
	if !name.IsWritten() || first.Flags&last.Flags&token.Expanded != 0 || first.Offset > name.Offset {
		d.Expansion = name.Text
		if p.pos-start <= maxHeadTokens {
			d.Expansion = token.Join(p.tokens[start:p.pos])
		}
	}
}

// finishSpan sets the span of a declaration to the tokens from start, as far as they are in the file of its name.
func (p *parser) finishSpan(d *ast.Decl, start int) {
	name := d.Ident()
	if name == nil {
		return
	}
	d.Start, d.End = name.Offset, name.Offset+1
	if first := p.at(start); first.File == name.File {
		d.Start = min(d.Start, first.Offset)
	}
	last := p.at(max(p.pos-1, start))
	end := token.Pos{File: last.File, Offset: last.Offset}
	if last.Block != nil {
		end = last.Block.Close
	}
	if end.File == name.File {
		d.End = max(d.End, end.Offset+1)
	}
}
