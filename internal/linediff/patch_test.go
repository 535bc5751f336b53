package linediff

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestAPatchKeepsOnlyItsWindow(t *testing.T) {
	before := &File{Path: "f", Text: []byte("a\nb\nc\nd")}
	after := &File{Path: "f", Text: []byte("a\nx\ny\nc\nd\n")}
	whole := string(Unified(before, after, 1))
	for offset := range len(whole) + 2 {
		p := Patch{Offset: offset, Room: 7}
		if err := p.Fill(t.Context(), before, after, 1); err != nil {
			t.Fatal(err)
		}
		want := whole[min(offset, len(whole)):min(offset+7, len(whole))]
		if string(p.Text) != want || p.Size != len(whole) || p.Added != 3 || p.Removed != 2 {
			t.Errorf("got %+v, want the text %q", p, want)
		}
	}
}

func TestADiffStopsWhenItsContextEnds(t *testing.T) {
	before := &File{Path: "f", Text: []byte(strings.Repeat("a\nb\nc\n", 1000))}
	after := &File{Path: "f", Text: []byte(strings.Repeat("c\nb\na\n", 1000))}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if edits, err := EditsContext(ctx, before.Text, after.Text); !errors.Is(err, context.Canceled) || len(edits) > 1 {
		t.Errorf("the search found %d edits, and %v", len(edits), err)
	}
	var p Patch
	if err := p.Fill(ctx, before, after, 0); !errors.Is(err, context.Canceled) || p.Added > 0 {
		t.Errorf("the patch has %d added lines, and %v", p.Added, err)
	}

	s := searcher{done: ctx.Done()}
	if added := s.search([]int32{0, 1, 2}, []int32{2, 1, 0}, 3); added != 3 {
		t.Errorf("a stopped search kept %d lines", 3-added)
	}
}
