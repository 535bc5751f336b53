package locate

import (
	"context"
	"fmt"
	"path"

	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/query"
)

// maxDefiners bounds the versions of files that are asked for, to choose among those of one name.
const maxDefiners = 1000

// checkFunction notes a function that has no file and that nothing defines. Among several files of one name, as a
// debugger prints it, it keeps those that define the function.
func (f *finder) checkFunction(ctx context.Context, m *Match) error {
	// Only the resolver can read a mangled name, which is too slow to do for every frame.
	if m.Function == "" || pasted.MayBeSpelling(m.Function) {
		return nil
	}
	if m.Path == "" {
		paths, _, err := f.definers(ctx, m.Function, "", 1)
		if len(paths) == 0 {
			m.Note = fmt.Sprintf("no file defines %s", m.Function)
		}
		return err
	}
	if m.Note != "" || len(m.Files) == 0 || m.Files[0].Path == m.Files[len(m.Files)-1].Path {
		return nil
	}
	paths, isWhole, err := f.definers(ctx, m.Function, "path:"+query.Quote(path.Base(m.Files[0].Path)), maxDefiners)
	if defining := keep(m.Files, func(file *wire.File) bool { return paths[file.Path] }); isWhole && len(defining) > 0 {
		m.Files = defining
	}
	return err
}

// definers returns the paths of the first files that define a function and pass a filter.
func (f *finder) definers(
	ctx context.Context, function, filter string, limit int,
) (paths map[string]bool, isWhole bool, _ error) {
	text := (&query.Query{Expr: &query.Symbol{Name: function, DefinitionsOnly: true}}).String() + " " + filter
	search := &wire.SearchRequest{Question: wire.Question{Query: query.Input{Text: text}}, Files: limit, Lines: 1}
	replies, err := f.Ask(ctx, wire.Request{Search: search})
	if err != nil {
		return nil, false, err
	}
	paths = map[string]bool{}
	isWhole = true
	for _, reply := range replies {
		isWhole = isWhole && reply.Search.Next == nil
		for i := range reply.Search.Entries {
			paths[reply.Search.Entries[i].Key.Path] = true
		}
	}
	return paths, isWhole, nil
}
