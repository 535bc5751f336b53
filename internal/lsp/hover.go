package lsp

import (
	"context"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/api"
)

func (r *request) hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	s, err := r.subjectAt(ctx, params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	all, err := r.declarations(ctx, s, true)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	all = best(all)
	candidates := prefer(all, true)
	d := &candidates[0]

	text := markup{isMarkdown: r.editor.readsMarkdown}
	text.block(d.Language, d.signature())
	// The comment is usually on the declaration, in a header.
	hasDoc := func(other declaration) bool { return other.Name == d.Name && other.Doc != "" }
	if i := slices.IndexFunc(all, hasDoc); i >= 0 {
		text.block("", all[i].Doc)
	}
	place := fmt.Sprintf("%s:%d", d.file.path, d.file.text.LineOf(d.name.Start)+1)
	text.paragraph(text.plain(d.Kind) + " " + text.code(d.Name) + " in " + text.code(place) + " of " +
		text.code(r.checkout.Repo))
	switch {
	case d.Confidence != api.Resolved && len(candidates) > 1:
		text.paragraph(fmt.Sprintf("A guess, the first of %d: %s.", len(candidates), text.plain(d.Reason)))
	case d.Confidence != api.Resolved:
		text.paragraph("A guess: " + text.plain(d.Reason) + ".")
	}
	if d.isDeleted {
		text.paragraph("Your checkout no longer has it there.")
	}
	r.describeForks(ctx, d, &text)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &protocol.Hover{Contents: text.content(), Range: new(s.file.text.Range(s.span, r.editor.encoding))}, nil
}
