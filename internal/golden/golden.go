// Package golden pins wire messages and stored objects to the bytes that were released, for tests.
//
// The bytes are hex dumps in a package's testdata/golden. To add one, run its test with TINE_ADD_GOLDEN=1. That never
// changes an existing file: released bytes are still out there, so a new field or format gets a new file.
package golden

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const directory = "testdata/golden"

// Load returns the golden bytes of a name. With TINE_ADD_GOLDEN set, current becomes them if there are none yet.
func Load(t *testing.T, name string, current []byte) []byte {
	t.Helper()
	path := filepath.Join(directory, name+".hex")
	dump, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && os.Getenv("TINE_ADD_GOLDEN") != "" {
		dump = []byte(hex.Dump(current))
		err = errors.Join(os.MkdirAll(directory, 0o755), os.WriteFile(path, dump, 0o644))
	}
	if err != nil {
		t.Fatalf("%v; for a new message or format, run the test once with TINE_ADD_GOLDEN=1", err)
	}
	data, err := parseDump(string(dump))
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return data
}

// Check fails the test unless current equals the golden bytes of a name, and returns those.
func Check(t *testing.T, name string, current []byte) []byte {
	t.Helper()
	want := Load(t, name, current)
	if !bytes.Equal(current, want) {
		t.Errorf("the format of %s has changed to\n%sfrom\n%s", name, hex.Dump(current), hex.Dump(want))
	}
	return want
}

// parseDump is the inverse of hex.Dump.
func parseDump(dump string) ([]byte, error) {
	var digits strings.Builder
	for line := range strings.Lines(dump) {
		line, _, _ = strings.Cut(line, "|")
		_, line, _ = strings.Cut(line, " ")
		digits.WriteString(strings.ReplaceAll(line, " ", ""))
	}
	return hex.DecodeString(digits.String())
}
