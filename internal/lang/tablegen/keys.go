package tablegen

import (
	"slices"
	"strings"
)

// The index finds pasted names by keys. A name that is fully known from its own file is its own key. Otherwise the key
// is a piece of the known text, cut to one of a few lengths so that a search has few keys to try.
var pieceLengths = [...]int{12, 7, 4, 3, 2}

const (
	// keyMark cannot occur in an identifier, so pieces never collide with names.
	keyMark = "#"
	// startMark is for a piece of one letter, which is only looked for at the start of a name.
	startMark = "#^"
)

// KeyOf returns the key to index a pattern under. It is empty if nothing is known of the name.
func KeyOf(pattern string) string {
	if !strings.Contains(pattern, Hole) {
		return pattern
	}
	longest := slices.MaxFunc(strings.Split(pattern, Hole), func(a, b string) int { return len(a) - len(b) })
	for _, length := range pieceLengths {
		if len(longest) >= length {
			return keyMark + longest[len(longest)-length:]
		}
	}
	if longest == "" {
		return ""
	}
	return startMark + longest
}

// KeysFor returns the keys of the patterns that may match a name, sorted.
func KeysFor(name string) []string {
	if name == "" || len(name) > MaxNameBytes {
		return nil
	}
	keys := []string{name, startMark + name[:1]}
	for _, length := range pieceLengths {
		for start := 0; start+length <= len(name); start++ {
			keys = append(keys, keyMark+name[start:start+length])
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
