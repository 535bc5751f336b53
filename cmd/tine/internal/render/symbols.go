package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// Definitions prints each symbol's location, its line or signature, and its doc comment if it has one.
func (p *Printer) Definitions(symbols []api.Symbol) {
	for i := range symbols {
		symbol := &symbols[i]
		if !p.style.Pretty {
			text := cmp.Or(symbol.WholeText(), symbol.Kind+" "+symbol.Name)
			p.pipeSymbol(symbol, text+p.annotation(strings.Join(strings.Fields(symbol.Doc), " "))+p.annotation(symbol.Guess()))
			continue
		}
		if i > 0 {
			p.printf("\n")
		}
		notes := api.Line{Kind: symbol.Kind, Role: symbol.Role, Confidence: symbol.Confidence, Reason: symbol.Reason}
		p.printf("%s%s\n", p.colorize(bold, symbol.Name), p.annotation(notes.Notes(false)))
		p.printf("%s %s\n", p.colorize(magenta, symbol.Raw()), p.repos(symbol.Repos))
		p.printf("%s:%s\n", p.colorize(green, strconv.Itoa(symbol.Line)), p.colorize(plain, symbol.WholeText()))
		for line := range strings.Lines(symbol.Doc) {
			p.printf("%s\n", p.colorize(dim, strings.TrimSpace("// "+line)))
		}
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
			line := p.colorize(green, strconv.Itoa(symbol.Line))
			p.printf("%s:%s%s\n", line, p.colorize(plain, symbol.Name), p.annotation(notes))
		} else {
			p.pipeSymbol(symbol, symbol.Name+" ("+notes+")")
		}
	}
}

// largeHierarchy is the number of rows above which a hint on narrowing the request is printed.
const largeHierarchy = 500

// Hierarchy prints a hierarchy: as trees on a terminal, and in a pipe as rows with their relation and depth.
func (p *Printer) Hierarchy(hierarchy *api.Hierarchy) {
	if hierarchy.Truncated {
		defer p.Note("A limit left some symbols out. Qualify the name, or narrow the request with --repo or --depth.")
	}
	if !p.style.Pretty {
		for _, relation := range hierarchy.Relations() {
			for _, symbol := range relation.Symbols {
				row := relation.Name + " " + strconv.Itoa(symbol.Depth) + " " + symbol.Name
				p.pipeSymbol(&symbol, row+p.annotation(symbol.Guess()))
			}
		}
		return
	}
	all := p.subjectRows(symbolview.Subjects(hierarchy))
	total := 0
	for _, relation := range hierarchy.Relations() {
		entries := symbolview.Merge(relation.Symbols)
		total += len(entries)
		trees := symbolview.Trees(entries)
		for _, tree := range trees {
			heading := strings.ReplaceAll(relation.Name, "_", " ")
			if len(trees) > 1 {
				heading = tree.Subject + ": " + heading
			}
			p.printf("\n%s\n", p.colorize(yellow, heading))
			p.hierarchyNodes(tree.Roots, 1, all)
		}
	}
	if total > largeHierarchy {
		p.Note("These are %s symbols. A qualified name, --depth 1 or a --filter such as lang:c++ gives fewer.",
			p.number(total))
	}
}

func (p *Printer) hierarchyNodes(nodes []*symbolview.Node, depth int, all []string) {
	for _, node := range nodes {
		p.hierarchyRow(node.Symbol, plain, depth, all)
		p.hierarchyNodes(node.Children, depth+1, all)
	}
}

func (p *Printer) hierarchyRow(symbol symbolview.Symbol, color string, depth int, all []string) {
	_, found := symbol.Latest()
	p.printf("%s%s%s\n", indent(depth), p.describe(symbol, color, all), p.annotation(found.Guess()))
}

func indent(depth int) string { return strings.Repeat("  ", depth) }

// describe returns a symbol's name, its location in the latest repo, and its repos.
// All holds the repos of the subjects, which are abbreviated so that they are not repeated in every row.
func (p *Printer) describe(symbol symbolview.Symbol, color string, all []string) string {
	_, found := symbol.Latest()
	there, elsewhere := symbol.Split()
	repos := p.repos(there)
	switch {
	case len(elsewhere) > 1 && slices.Equal(symbol.Repos(), all):
		repos += " and all others"
	case len(elsewhere) > 0:
		repos += " also in " + p.repos(elsewhere)
	}
	return p.colorize(color, found.Name) + "  " + p.location(found.Raw(), found.Line) + " " + repos
}

func (p *Printer) location(path string, line int) string {
	return p.colorize(magenta, path) + ":" + p.colorize(green, strconv.Itoa(line))
}

// subjectRows prints the subjects of a tree, and returns their repos.
func (p *Printer) subjectRows(subjects []symbolview.Symbol) (repos []string) {
	for _, subject := range subjects {
		p.hierarchyRow(subject, bold, 0, nil)
		repos = append(repos, subject.Repos()...)
	}
	slices.Sort(repos)
	return slices.Compact(repos)
}
