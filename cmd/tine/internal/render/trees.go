package render

import (
	"fmt"
	"strconv"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// Calls prints callers or callees: as a tree on a terminal, and in a pipe as a row for each call.
func (p *Printer) Calls(calls *api.Calls, request *api.CallsRequest) {
	relation := "caller"
	if request.Direction == api.Out {
		relation = "callee"
	}
	if p.style.Pretty {
		all := p.subjectRows(symbolview.Merge(calls.Subjects))
		if len(calls.Symbols) > 0 {
			p.printf("\n%s\n", p.colorize(yellow, relation+"s"))
		}
		p.callNodes(symbolview.CallTree(calls.Symbols, request.Cursor == ""), 1, all)
	} else {
		for i := range calls.Symbols {
			p.pipeCall(&calls.Symbols[i], relation)
		}
	}
	p.NoteNext(calls.Next)
}

func (p *Printer) pipeCall(call *api.Call, relation string) {
	row := fmt.Sprintf("%s %d %s%s", relation, call.Depth, call.Name, p.annotation(call.Notes()))
	for _, repo := range call.Repos {
		for _, site := range call.Sites {
			p.printf("%s:%s:%d:%s\n", repo, pipePath(site.FilePath), site.Line, row)
		}
	}
}

func (p *Printer) callNodes(nodes []*symbolview.CallNode, level int, all []string) {
	for _, node := range nodes {
		row := p.describe(node.Symbol, plain, all) + "  at " + p.colorize(green, symbolview.FormatSites(node.Call))
		if node.Call.Depth > level {
			row += p.annotation("depth " + strconv.Itoa(node.Call.Depth))
		}
		p.printf("%s%s%s\n", indent(level), row, p.annotation(node.Call.Notes()))
		p.callNodes(node.Children, level+1, all)
	}
}

// Includes prints includers or included files: as a tree on a terminal, and in a pipe as a row for each #include.
func (p *Printer) Includes(includes *api.Includes, request *api.IncludesRequest) {
	if p.style.Pretty {
		p.printf("%s %s\n", p.colorize(bold, request.Path), p.repos([]string{request.Repo}))
		p.includeNodes(symbolview.IncludeTree(includes.Files), 1, request.Direction)
	} else {
		for i := range includes.Files {
			p.pipeInclude(&includes.Files[i], request)
		}
	}
	p.NoteNext(includes.Next)
}

func (p *Printer) pipeInclude(file *api.Include, request *api.IncludesRequest) {
	includer := file.FilePath
	header := api.NewFilePath(file.From)
	if request.Direction == api.Out {
		includer, header = header, includer
	}
	relation := "includes"
	if file.Missing {
		relation = "missing"
	}
	p.printf("%s:%s:%d:%s %d %s\n", request.Repo, pipePath(includer), file.Line, relation, file.Depth, pipePath(header))
}

func (p *Printer) includeNodes(nodes []*symbolview.IncludeNode, level int, direction string) {
	for _, node := range nodes {
		row := p.location(node.Raw(), node.Line)
		if direction == api.Out {
			// The line is in the file above, so it goes first, as in a listing of that file.
			row = p.colorize(green, strconv.Itoa(node.Line)) + ":" + p.colorize(magenta, node.Raw())
		}
		if node.Depth > level {
			row += p.annotation(fmt.Sprintf("depth %d, through %s", node.Depth, node.From))
		}
		if node.Missing {
			row += p.annotation("missing")
		}
		p.printf("%s%s\n", indent(level), row)
		p.includeNodes(node.Children, level+1, direction)
	}
}

// NoteNext says how to get the next page, if there is one.
func (p *Printer) NoteNext(cursor string) {
	if cursor != "" {
		p.Note("There are more: leave out --limit, or add --cursor %s", cursor)
	}
}
