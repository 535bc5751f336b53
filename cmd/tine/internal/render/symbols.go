package render

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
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

// manyRelatives is more than anyone scrolls back through.
const manyRelatives = 500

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
	everywhere := map[string]bool{}
	for _, subject := range symbolview.Subjects(hierarchy) {
		p.relative(subject, bold, 0, nil)
		for repo := range subject {
			everywhere[repo] = true
		}
	}
	total := 0
	all := slices.Sorted(maps.Keys(everywhere))
	for _, relation := range hierarchy.Relations() {
		relatives := symbolview.Merge(relation.Symbols)
		total += len(relatives)
		trees := symbolview.Trees(relatives)
		for _, tree := range trees {
			heading := strings.ReplaceAll(relation.Name, "_", " ")
			if len(trees) > 1 {
				heading = tree.Subject + ": " + heading
			}
			p.printf("\n%s\n", p.paint(yellow, heading))
			p.branches(tree.Roots, 1, all)
		}
	}
	if total > manyRelatives {
		p.Note("These are %s relatives. A qualified name, --depth 1 or a --filter such as lang:c++ gives fewer.", p.number(total))
	}
}

func (p *Printer) branches(nodes []*symbolview.Node, depth int, all []string) {
	for _, node := range nodes {
		p.relative(node.Symbol, plain, depth, all)
		p.branches(node.Children, depth+1, all)
	}
}

// relative gives a symbol one row, with its latest place. All holds the repos of the subjects, which need not be named in every row.
func (p *Printer) relative(symbol symbolview.Symbol, colour string, depth int, all []string) {
	_, found := symbol.Latest()
	there, elsewhere := symbol.Split()
	repos := p.repos(there)
	switch {
	case len(elsewhere) > 1 && slices.Equal(symbol.Repos(), all):
		repos += " and all others"
	case len(elsewhere) > 0:
		repos += " also in " + p.repos(elsewhere)
	}
	notes := api.Line{Confidence: found.Confidence}
	p.printf("%s%s  %s:%s %s%s\n", strings.Repeat("  ", depth), p.paint(colour, found.Name),
		p.paint(magenta, found.Raw()), p.paint(green, strconv.Itoa(found.Line)), repos, p.aside(notes.Notes(false)))
}
