package pasted

import "testing"

func TestShapes(t *testing.T) {
	for text, want := range map[string]string{
		"a.c:1:2: error: no such thing": "message",
		"warning: odd":                  "message",
		"no member 'a::b' in 'c'":       "prose",
		"no member path:lib":            "",
		"one OR two":                    "",
		"one two /thr+ee/":              "",
		"one two":                       "",
		"error:":                        "",
		"-fno-toys":                     "spelling",
		"--toy-level=3":                 "spelling",
		"@llvm.toy.i32":                 "spelling",
		"toy.add":                       "spelling",
		"toy::AddOp":                    "spelling",
		"clang::diag::err_toy":          "spelling",
		"_ZN3toy3addEv":                 "spelling",
		"toy-unroll":                    "spelling",
		"-is:test":                      "",
		"getNode":                       "",
		"Toy::add":                      "",
		"->next":                        "",
	} {
		got := ""
		switch {
		case IsMessage(text):
			got = "message"
		case MayBeMessage(text, 3):
			got = "prose"
		case MayBeSpelling(text):
			got = "spelling"
		}
		if got != want {
			t.Errorf("%q is %q, not %q", text, got, want)
		}
	}
}
