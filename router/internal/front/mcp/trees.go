package mcp

import (
	"fmt"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/terminal"
)

// maxIndent keeps the rows of a very deep tree from being all spaces.
const maxIndent = 40

func indent(depth int) string { return strings.Repeat("  ", min(max(depth-1, 0), maxIndent)) }

func formatCalls(calls *api.Calls, request *api.CallsRequest) *output {
	out := &output{coverage: calls.Coverage, next: calls.Next}
	out.startSection("subject:")
	for _, subject := range symbolview.Merge(calls.Subjects) {
		_, found := subject.Latest()
		out.add("%s%s", describeLatest(subject), annotation(found.Guess()))
	}
	if request.Direction == api.Out {
		out.startSection("callees:")
	} else {
		out.startSection("callers:")
	}
	var addNodes func(nodes []*symbolview.CallNode, level int)
	addNodes = func(nodes []*symbolview.CallNode, level int) {
		for _, node := range nodes {
			row := indent(level) + describeLatest(node.Symbol)
			if node.Call.Depth > level {
				row += fmt.Sprintf(" (depth %d)", node.Call.Depth)
			}
			sites := truncate(terminal.Safe(symbolview.FormatSites(node.Call)), maxRowBytes)
			out.add("%s%s  calls at %s", row, annotation(node.Call.Notes()), sites)
			addNodes(node.Children, level+1)
		}
	}
	addNodes(symbolview.CallTree(calls.Symbols, request.Cursor == ""), 1)
	if len(calls.Subjects) > 0 && len(calls.Symbols) == 0 && calls.Next == "" {
		out.add("none")
	}
	return out
}

func formatIncludes(includes *api.Includes, request *api.IncludesRequest) *output {
	out := &output{coverage: includes.Coverage, next: includes.Next}
	if request.Direction == api.Out {
		out.startSection("%s includes:", terminal.Safe(request.Path))
	} else {
		out.startSection("%s is included by:", terminal.Safe(request.Path))
	}
	var addNodes func(nodes []*symbolview.IncludeNode, level int)
	addNodes = func(nodes []*symbolview.IncludeNode, level int) {
		for _, node := range nodes {
			row := fmt.Sprintf("%s:%d", escapePath(node.FilePath), node.Line)
			if request.Direction == api.Out {
				row = fmt.Sprintf("%d: %s", node.Line, escapePath(node.FilePath))
			}
			if node.Depth > level {
				row += fmt.Sprintf(" (depth %d, through %s)", node.Depth, terminal.Safe(node.From))
			}
			if node.Missing {
				row += annotation("missing")
			}
			out.add("%s%s", indent(level), row)
			addNodes(node.Children, level+1)
		}
	}
	addNodes(symbolview.IncludeTree(includes.Files), 1)
	return out
}
