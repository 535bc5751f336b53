package tablegen

import (
	"slices"
	"testing"
)

func TestKeysOfANameHoldThoseOfItsPatterns(t *testing.T) {
	const name = "VPseudoWideningAdd_M8_MASK"
	patterns := []string{name, "V*", "*_M*", "*Add*", "*Widen*_M*", "*WideningA*", "VPseudoWideningAdd_*_MASK"}
	for _, pattern := range patterns {
		if !Matches(pattern, name) || !slices.Contains(KeysFor(name), KeyOf(pattern)) {
			t.Errorf("%s, under the key %s, does not lead to %s", pattern, KeyOf(pattern), name)
		}
	}
	for _, pattern := range []string{"V", "*Add", "Add*", "*MASK*MASK"} {
		if Matches(pattern, name) {
			t.Errorf("%s matches %s", pattern, name)
		}
	}
}

func TestVisibility(t *testing.T) {
	const user = "llvm/lib/Target/A/Instr.td"
	nearestFirst := []string{
		user, "llvm/lib/Target/Common/Base.td", "llvm/lib/Target/A/Formats.td", "llvm/lib/Target/A/Sub/More.td",
		"llvm/include/llvm/Target.td", "mlir/include/mlir/Op.td", "llvm/lib/Target/B/Instr.td", "llvm/test/include/T.td",
	}
	last := Same * 2
	for i, definer := range nearestFirst {
		visibility := VisibilityOf(definer, user, []string{"../Common/Base.td"})
		if visibility >= last || visibility.IsVisible() != (i < 6) {
			t.Errorf("%s has visibility %#x after %#x", definer, visibility, last)
		}
		last = visibility
	}
}
