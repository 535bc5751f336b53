package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// Definitions prints each symbol's place and line.
func (p *Printer) Definitions(symbols []api.Symbol) {
	for i := range symbols {
		symbol := &symbols[i]
		if !p.style.Pretty {
			p.pipeSymbol(symbol, cmp.Or(symbol.Text, symbol.Kind+" "+symbol.Name))
			continue
		}
		if i > 0 {
			p.printf("\n")
		}
		notes := api.Line{Kind: symbol.Kind, Role: symbol.Role, Confidence: symbol.Confidence}
		p.printf("%s%s\n", p.paint(bold, symbol.Name), p.aside(notes.Notes(false)))
		p.printf("%s %s\n", p.paint(magenta, symbol.Raw()), p.repos(symbol.Repos))
		p.printf("%s:%s\n", p.paint(green, strconv.Itoa(symbol.Line)), p.paint(plain, symbol.Text))
	}
}

func (p *Printer) pipeSymbol(symbol *api.Symbol, text string) {
	for _, repo := range symbol.Repos {
		p.printf("%s:%s:%d:%s\n", repo, pipePath(symbol.FilePath), symbol.Line, text)
	}
}

// Outline prints a file's symbols.
func (p *Printer) Outline(symbols []api.Symbol) {
	for i := range symbols {
		symbol := &symbols[i]
		notes := symbol.Kind + " " + symbol.Role
		if symbol.Unreferenced != nil && *symbol.Unreferenced {
			notes += ", unreferenced"
		}
		if p.style.Pretty {
			p.printf("%s:%s%s\n", p.paint(green, strconv.Itoa(symbol.Line)), p.paint(plain, symbol.Name), p.aside(notes))
		} else {
			p.pipeSymbol(symbol, symbol.Name+" ("+notes+")")
		}
	}
}

// Hierarchy prints a subject's relatives: for a person as trees, and in a pipe with their relation and depth.
func (p *Printer) Hierarchy(hierarchy *api.Hierarchy) {
	if !p.style.Pretty {
		for _, relation := range hierarchy.Relations() {
			for _, symbol := range relation.Symbols {
				p.pipeSymbol(&symbol, relation.Name+" "+strconv.Itoa(symbol.Depth)+" "+symbol.Name)
			}
		}
		return
	}
	for _, symbol := range hierarchy.Symbols {
		p.relative(&symbol, bold, 0)
	}
	for _, relation := range hierarchy.Relations() {
		if len(relation.Symbols) > 0 {
			p.printf("\n%s\n", p.paint(yellow, strings.ReplaceAll(relation.Name, "_", " ")))
		}
		for _, symbol := range asTree(relation.Symbols) {
			p.relative(symbol, plain, symbol.Depth)
		}
	}
}

func (p *Printer) relative(symbol *api.Symbol, colour string, depth int) {
	notes := api.Line{Confidence: symbol.Confidence}
	p.printf("%s%s  %s:%s %s%s\n", strings.Repeat("  ", depth), p.paint(colour, symbol.Name),
		p.paint(magenta, symbol.Raw()), p.paint(green, strconv.Itoa(symbol.Line)), p.repos(symbol.Repos), p.aside(notes.Notes(false)))
}

// asTree orders symbols so that all versions of a name come together, and then those reached through it.
func asTree(symbols []api.Symbol) []*api.Symbol {
	type step struct {
		name  string
		depth int
	}
	versions, children := map[step][]*api.Symbol{}, map[step][]step{}
	var steps []step
	for i := range symbols {
		own := step{symbols[i].Name, symbols[i].Depth}
		if versions[own] == nil {
			parent := step{symbols[i].Parent, own.depth - 1}
			children[parent], steps = append(children[parent], own), append(steps, own)
		}
		versions[own] = append(versions[own], &symbols[i])
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.depth, b.depth) })
	var ordered []*api.Symbol
	var visit func(step)
	visit = func(at step) {
		if versions[at] == nil {
			return
		}
		ordered = append(ordered, versions[at]...)
		delete(versions, at)
		for _, child := range children[at] {
			visit(child)
		}
	}
	for _, at := range steps {
		visit(at)
	}
	return ordered
}
