package strictyaml

import (
	"slices"
	"testing"
)

func TestReadMapping(t *testing.T) {
	const text = `- &base
  branch: 14.0
  typo:
    - x
- <<: *base
  tags: [a, b]
  link:
`
	documents, err := Documents([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	known := []string{"branch", "tags", "link"}
	if _, ok := ReadMapping(documents[0].Content[0], known); ok {
		t.Error("a list was read as a mapping")
	}
	items, _ := List(documents[0].Content[0])
	base, _ := ReadMapping(items[0], known)
	if want := []UnknownKey{{Name: "typo", KeyLine: 3, ValueLine: 4}}; !slices.Equal(base.Unknown, want) {
		t.Errorf("the unknown keys are %v, want %v", base.Unknown, want)
	}
	merged, _ := ReadMapping(items[1], known)
	if len(merged.Unknown) != 1 {
		t.Errorf("after a merge, the unknown keys are %v", merged.Unknown)
	}
	if branch, ok := Scalar(merged.Values["branch"]); !ok || branch != "14.0" {
		t.Errorf("the branch is %q", branch)
	}
	if _, ok := Scalar(merged.Values["tags"]); ok {
		t.Error("a list was read as a scalar")
	}
	if !IsNull(merged.Values["link"]) || !IsNull(merged.Values["absent"]) {
		t.Error("an empty or missing value is not null")
	}
}
