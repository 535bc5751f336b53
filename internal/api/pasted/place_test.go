package pasted

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func describe(places []Place) string {
	var parts []string
	for _, p := range places {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %s:%d:%d %s", p.Kind, p.Path, p.Line, p.Column, p.Function)))
	}
	return strings.Join(parts, " | ")
}

func TestPlacesOfEachTool(t *testing.T) {
	for text, want := range map[string]string{
		"a.cpp:3":                          "plain a.cpp:3:0",
		" v1:lib/a.cpp:3:4: ":              "plain v1:lib/a.cpp:3:4",
		"v1:lib/a.cpp:3:int x;":            "plain v1:lib/a.cpp:3:0",
		"NOTES:3":                          "plain NOTES:3:0",
		"/s/a.cpp:3:4: fatal error: x":     "error /s/a.cpp:3:4",
		"/s/a.cpp:3:4: runtime error: x":   "error /s/a.cpp:3:4",
		"12:30:45 /s/a.cpp:3: warning: x":  "warning /s/a.cpp:3:0",
		"\x1b[1ma.cpp:3:4: \x1b[31merror:": "error a.cpp:3:4",
		"a.cpp(38,22): error C2065: 'x'":   "error a.cpp:38:22",
		`2>C:\s\a.cpp(38) : warning C4996`: `warning C:\s\a.cpp:38:0`,
		`C:\s\a.cpp:38:22: note: here`:     `warning C:\s\a.cpp:38:22`,
		"a.cpp(38)":                        "plain a.cpp:38:0",
		`  File "/s/lit.py", line 7, in f`: "plain /s/lit.py:7:0",
		"https://h.example/s/a.cpp#L7":     "plain https://h.example/s/a.cpp:7:0",

		"CMake Error at lib/CMakeLists.txt:7 (message):":                    "plain lib/CMakeLists.txt:7:0",
		"opt: /s/a.cpp:501: void t::f(int): Assertion `x && \"y\"' failed.": "assertion /s/a.cpp:501:0",
		"Assertion failed: (x), function f, file a.cpp, line 501.":          "assertion a.cpp:501:0 f",
		`Assertion failed: x, file C:\my s\a.cpp, line 501`:                 `assertion C:\my s\a.cpp:501:0`,
		"Assertion failed: x (/s/a.cpp: f: 501)":                            "assertion /s/a.cpp:501:0",
		"bad kind\nUNREACHABLE executed at /s/a.cpp:501!":                   "assertion /s/a.cpp:501:0",

		" #4 0x000055d0c1a2 t::A::f(t::B*, int) /s/a.cpp:501:3":                      "frame /s/a.cpp:501:3 t::A::f",
		"#4 0x000055d0c1a2 bool t::is<t::B, void (int)>(t::B*) /s/a.h:5:3":           "frame /s/a.h:5:3 t::is",
		"#4 0x000055d0c1a2 (anonymous namespace)::P::run() (/usr/lib/libt.so+0x1a2)": "frame :0:0 P::run",
		"#3  0x00007ffff7a2 in t::f (s=0x1 \"b.c:9\")\n    at /s/a.cpp:501":          "frame /s/a.cpp:501:0 t::f",
		"#0  t::f (n=1) at a.cpp:501":                                                "frame a.cpp:501:0 t::f",
		"#1  0x00007ffff7a2 in abort () from /lib/libc.so.6":                         "frame :0:0 abort",
		"  * frame #3: 0x0000000100a2 opt`t::f(n=1) at a.cpp:501:3 [opt]":            "frame a.cpp:501:3 t::f",
		"    #0 0x4f5a21 in main /s/a.cpp:501:3":                                     "frame /s/a.cpp:501:3 main",
		"    #0 t::f() /s/a.cpp:501 (opt+0x4f5a21)":                                  "frame /s/a.cpp:501:0 t::f",
		"==12==    by 0x4F5A21: t::f(int) (a.cpp:501)":                               "frame a.cpp:501:0 t::f",
		"3  libt.so.14 0x00007f1c2a3b t::f(int) + 49":                                "frame :0:0 t::f",
		"/lib/libt.so(_ZN1t1fEi+0x31)[0x7f1c2a3b]":                                   "frame :0:0 _ZN1t1fEi",

		"list.get(0)": "", "case 87: x": "", "t::f(int)": "", "#12 fixed": "", "x ? 1:2;": "", "a.cpp": "",
	} {
		if got := describe(Places(text)); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSeveralLinesReadAlikeWithAnyLineEnd(t *testing.T) {
	for _, c := range []struct{ text, want, likeliest string }{{
		"In file included from a.cpp:1:\nb.h:3:4: error: x\n    3 | int x\nc.h:5:6: note: y",
		"plain a.cpp:1:0 | error b.h:3:4 | warning c.h:5:6", "b.h",
	}, {
		"Stack dump:\n #0 0x00007f1c2a3b llvm::sys::PrintStackTrace(int) /s/Signals.inc:565:13\n" +
			" #1 0x00007f1c2a3c abort (/lib/libc.so.6+0x2a3c)\n #2 0x00007f1c2a3d t::f() /s/a.cpp:5:3\n" +
			" #3 0x00007f1c2a3d t::f() /s/a.cpp:5:3\n #4 0x00007f1c2a3e main /s/b.cpp:9:1",
		"frame /s/Signals.inc:565:13 llvm::sys::PrintStackTrace | frame :0:0 abort | frame /s/a.cpp:5:3 t::f" +
			" | frame /s/b.cpp:9:1 main", "/s/a.cpp",
	}, {
		"opt: /s/a.h:5: int f(): Assertion `x' failed.\n#0 0x00007f1c2a3d t::g() /s/b.cpp:9:1",
		"assertion /s/a.h:5:0 | frame /s/b.cpp:9:1 t::g", "/s/a.h",
	}} {
		for _, end := range []string{"\n", "\r\n", " "} {
			places := Places(strings.ReplaceAll(c.text, "\n", end))
			if got := describe(places); got != c.want {
				t.Fatalf("with %q\n got %s\nwant %s", end, got, c.want)
			}
			if got := slices.MinFunc(places, func(a, b Place) int { return a.Rank() - b.Rank() }); got.Path != c.likeliest {
				t.Errorf("with %q, the likeliest is %s, not %s", end, got.Path, c.likeliest)
			}
		}
	}
}

func TestAQueryThatMentionsAPlaceIsNotOne(t *testing.T) {
	for text, want := range map[string]bool{
		"a.cpp:3": true, "my file.cpp:3": true, "v1:a.cpp:3:int x": true, "UNREACHABLE executed at a.cpp:3!": true,
		`"a.cpp:3"`: false, "a.cpp:3 path:test": false, "lang:llvm a.cpp:3": false, "getNode": false,
	} {
		if IsPlace(text) != want {
			t.Errorf("%q: got %v", text, !want)
		}
	}
}

func FuzzPlaces(f *testing.F) {
	for _, seed := range []string{"#1 #2 (/a+0x1)", "/l(_Z", "#1 \"a.c:1 #2 b.c:2", ", file a.c, line 1 a.c(1):"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		places := Places(text)
		isEmpty := func(p Place) bool { return p.Path+p.Function == "" }
		if IsPlace(text) && len(places) == 0 || slices.ContainsFunc(places, isEmpty) {
			t.Errorf("%q has the places %+v", text, places)
		}
	})
}
