package port

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

func TestLikeliestRename(t *testing.T) {
	const passes = "initAPass initBPass initCPass initDPass "
	defs := func(names string) (list []solve.Def) {
		for name := range strings.FieldsSeq(names) {
			list = append(list, solve.Def{Symbol: &symbol.Symbol{Name: name}})
		}
		return list
	}
	for _, c := range []struct{ why, was, earlier, later, want string }{
		{"a respelling, though it is not new", "endswith", "ends_with endswith", "ends_with", "ends_with"},
		{"most words are shared", "countItems", "countItems size", "size countAllItems", "countAllItems"},
		{"it has the place", "hasLiveRange", "a hasLiveRange b", "a isLiveBlock b isLiveValue", "isLiveBlock"},
		{"the place alone says nothing", "open", "a open b", "a flush b", ""},
		{"it was there before", "countItems", "countAllItems countItems", "countAllItems", ""},
		{"all siblings have those words", "initOldPass", passes + "initOldPass", passes + "initNewPass", ""},
	} {
		got := ""
		index := newRenameIndex(siblings{defs: defs(c.earlier)}, siblings{defs: defs(c.later)})
		if def := index.likeliestRename(defs(c.was)[0], ""); def.Symbol != nil {
			got = def.Name
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}
