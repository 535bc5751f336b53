package router

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func placeForks() repos {
	tree := func(constant string) map[string]string {
		return map[string]string{
			"CMakeLists.txt": "project(a)\n", "ir/CMakeLists.txt": "add(a)\n", "ir/short/Value.cpp": "\n",
			"ir/lib/Value.cpp":       "int " + constant + ";\nint use() { return " + constant + "; }\n",
			"ir/include/ir/Value.h":  "int declared;\n",
			"ir/my notes/Read me.md": "text\n",
		}
	}
	newer := tree("fifteen")
	newer["ir/lib/New.cpp"] = "int fresh;\n"
	return repos{"ir-14": tree("fourteen"), "ir-15": newer, "ir@rel/9": tree("nine")}
}

func TestLocateChoosesTheFileAndTheRepo(t *testing.T) {
	router := newStore(t, placeForks()).router(t, "")
	for _, c := range []struct{ text, params, want string }{
		{"/s/ir-14/ir/lib/Value.cpp:2", "", "ir-14:ir/lib/Value.cpp"},
		{"/s/ir-14/ir/lib/Value.cpp:2", "&prefer=ir-15", "ir-14:ir/lib/Value.cpp"},
		{"/s/ir-15/old/ir-14/ir/lib/Value.cpp:2", "", "ir-14:ir/lib/Value.cpp"},
		{"/s/ir@rel/9/ir/lib/Value.cpp:2", "&prefer=ir-15", "ir@rel/9:ir/lib/Value.cpp"},
		{"/s/ir-pkg-14-14.0.15/ir/lib/Value.cpp:2", "", "ir-14:ir/lib/Value.cpp"},
		{"/s/ir-pkg-14/ir/lib/Value.cpp:2", "&prefer=ir-15", "ir-15:ir/lib/Value.cpp"},
		{"/s/ir-14/ir/lib/Value.cpp:2", "&filter=repo:ir-15", "ir-15:ir/lib/Value.cpp"},
		{"/usr/lib/ir-14/include/ir/Value.h:1", "", "ir-14:ir/include/ir/Value.h"},
		{`c:\IR-14\build\..\ir\lib\Value.cpp(2): error`, "", "ir-14:ir/lib/Value.cpp"},
		{"ir-14:ir/my notes/Read me.md:1", "", "ir-14:ir/my notes/Read me.md"},
		{"it fails in Value.cpp:2", "&prefer=ir-14", "ir-14:ir/lib/Value.cpp"},
		{"Value.cpp:1", "&prefer=ir-14", "ir-14:ir/lib/Value.cpp ir-14:ir/short/Value.cpp"},
		{"frame #1: 0x01 opt`use() at Value.cpp:1:5", "&prefer=ir-14", "ir-14:ir/lib/Value.cpp"},
		{"Assertion failed: (x), function use, file Value.cpp, line 1.", "&prefer=ir-14", "ir-14:ir/lib/Value.cpp"},
		{"#1 inlined() at Value.cpp:1", "&prefer=ir-14", "ir-14:ir/lib/Value.cpp ir-14:ir/short/Value.cpp"},
		{"Value.cpp", "&prefer=ir-14&skip=1", "ir-14:ir/short/Value.cpp"},
		{"/s/ir-14/CMakeLists.txt:1", "", "ir-14:CMakeLists.txt"},
		{"/s/ir/gpu/CMakeLists.txt:1", "&prefer=ir-14", "ir-14:CMakeLists.txt ir-14:ir/CMakeLists.txt; directories differ"},
		{"/s/other/lib/Value.cpp:2", "&prefer=ir-14", "ir-14:ir/lib/Value.cpp; directories differ"},
		{"/s/ir-14/ir/lib/New.cpp:1", "", "ir-15:ir/lib/New.cpp; repo ir-14 has no such file"},
		{"ir-18:New.cpp:1", "", "ir-15:ir/lib/New.cpp; there is no repo"},
		{"Nope.cpp:1", "", "; no file is named"},
	} {
		target := api.Prefix + "/locate?text=" + url.QueryEscape(c.text) + c.params
		place := decode[api.Places](t, call(router, "", target, "")).Places[0]
		var files []string
		for _, file := range place.Files {
			files = append(files, file.Repo+":"+file.Path)
		}
		want, note, _ := strings.Cut(c.want, "; ")
		got := strings.Join(files, " ")
		if got != want || !strings.Contains(place.Note, note) || note == "" && place.Note != "" {
			t.Errorf("%s%s: got %s; %s, want %s", c.text, c.params, got, place.Note, c.want)
		}
	}
}

func TestAnyPastedPlaceIsASubject(t *testing.T) {
	router := newStore(t, placeForks()).router(t, "")
	for text, want := range map[string]string{
		"/s/ir-14/ir/lib/Value.cpp:2:20: error: x":                         "fourteen [ir-14]",
		`C:\ir-15\ir\lib\Value.cpp(2,20): error C2065`:                     "fifteen [ir-15]",
		"UNREACHABLE executed at /s/ir-14/ir/lib/Value.cpp:1!":             "fourteen [ir-14]",
		"#0 0x00007f1c2a3b abort a.c:1\n#1 use() ir-15:lib/Value.cpp:2:20": "fifteen [ir-15]",
		"#1 0x00007f1c2a3c use() (/opt/ir-14/bin/opt+0x1)":                 "use [ir-14]",
		"/s/other/lib/Value.cpp:2:20":                                      "the directories differ",
	} {
		w := call(router, "", api.Prefix+"/definition?symbol="+url.QueryEscape(text), "")
		got := w.Body.String()
		if w.Code == 200 {
			got = ""
			for _, found := range decode[api.Symbols](t, w).Symbols {
				got += fmt.Sprint(found.Name, " ", found.Repos)
			}
		}
		if w.Code == 200 && got != want || !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
