package httpapi

import "testing"

func TestRepeatedListsAreJoined(t *testing.T) {
	for query, want := range map[string]string{
		"":                                   "",
		"q=a%2Cb&literal&":                   "q=a%2Cb&literal",
		"field=A&symbol=X&field=B,C&field=D": "field=A,B,C,D&symbol=X",
	} {
		if got := joinRepeated(query); got != want {
			t.Errorf("%q: got %q", query, got)
		}
	}
}
