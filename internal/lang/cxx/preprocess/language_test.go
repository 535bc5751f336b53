package preprocess_test

import (
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
)

func TestMethodsAndOverloadsMakeAHeaderCxx(t *testing.T) {
	for text, want := range map[string]bool{
		"API int (get)(State *); API int (set)(State *);":    false,
		"struct Ops { const list_of(job) queue; };":          false,
		"struct P { P(int); };":                              true,
		"void put(int); void put(const char *);":             true,
		"int f(); int f(int); int f(int a) { return f(a); }": false,
		"struct P { P (*make)(int); };":                      false,
		"EXPORT DECLARE(a); EXPORT DECLARE(b);":              false,
		"struct Key { int id(); };":                          true,
		"struct Key { int n; char *name(int length); };":     true,
		"struct Key { int n; }; int id(struct Key);":         false,
		"struct Ops { unsigned int (*read)(void); };":        false,
		"struct Ops { const size_t (CALLCONV *f)(int); };":   false,
		"struct Ops { int n GUARDED(mu); };":                 false,
		"struct Ops { int n __aligned(size); };":             false,
		"struct Ops { int n aligned(8); };":                  false,
		"struct Ops { char b[2 * sizeof(int)]; };":           false,
		"struct Ops { const typeof(x) y; };":                 false,
	} {
		if got := preprocess.NewFile("a.h", text).NeedsCxx(); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
