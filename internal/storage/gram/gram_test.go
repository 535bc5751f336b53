package gram

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/testseed"
)

func drain(collector func(func(uint32, []uint16) bool)) map[uint32][]uint16 {
	lists := make(map[uint32][]uint16)
	for key, ids := range collector {
		lists[key] = slices.Clone(ids)
	}
	return lists
}

func TestCollectorsAgreeWithTheDefinitions(t *testing.T) {
	trigrams := new(Trigrams)
	identifiers := new(Identifiers)
	word := regexp.MustCompile(`\w+`)
	fragment := rapid.SampledFrom([]string{
		"a", "B", "k", "_", "7", " ", "\n", "\r\n", "\u212a", "\u017f", "é", "\xff", strings.Repeat("long", 1100),
	})
	testseed.Check(t, func(t *rapid.T) {
		wantTrigrams := make(map[uint32][]uint16)
		wantIdentifiers := make(map[uint32][]uint16)
		for _, id := range []uint16{0, 63, 64, 65535} {
			text := []byte(strings.Join(rapid.SliceOfN(fragment, 0, 20).Draw(t, "text"), ""))
			trigrams.Add(id, text)
			identifiers.Add(id, text)
			for line := range bytes.SplitSeq(Fold(nil, text), []byte("\n")) {
				line = append(line, '\n')
				for i := 0; i+3 <= len(line); i++ {
					key := Trigram(line[i], line[i+1], line[i+2])
					wantTrigrams[key] = slices.Compact(append(wantTrigrams[key], id))
				}
			}
			for _, found := range word.FindAll(text, -1) {
				if found[0] > '9' {
					wantIdentifiers[Identifier(found)] = slices.Compact(append(wantIdentifiers[Identifier(found)], id))
				}
			}
		}
		gotTrigrams := drain(trigrams.Drain)
		gotIdentifiers := drain(identifiers.Drain)
		if !maps.EqualFunc(gotTrigrams, wantTrigrams, slices.Equal) {
			t.Errorf("trigrams: got %v, want %v", gotTrigrams, wantTrigrams)
		}
		if !maps.EqualFunc(gotIdentifiers, wantIdentifiers, slices.Equal) {
			t.Errorf("identifiers: got %v, want %v", gotIdentifiers, wantIdentifiers)
		}
	})
}

func TestFold(t *testing.T) {
	if got, want := string(Fold(nil, []byte("Ma\u017f\u212a É\xc5"))), "mask É\xc5"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
