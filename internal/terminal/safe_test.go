package terminal

import "testing"

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext é 🙂 \ufffd": "plain\ttext é 🙂 \ufffd",
		"\x1b[2Jgone":            `\x1b[2Jgone`,
		"a\rb\nc\x7f":            `a\x0db\nc\x7f`,
		"r\xe9sum\x9b":           `r\xe9sum\x9b`,
		"\u009b1m \u202eevil":    `\u009b1m \u202eevil`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
	if got, want := SafeLines("a\x07\r\nb\n"), "a\\x07\nb\n"; got != want {
		t.Errorf("SafeLines = %q, want %q", got, want)
	}
}
