package access

import (
	"strings"
	"unicode/utf8"
)

// globMatch compares a whole name with a pattern in which * is any text, slashes too, and ? is any character.
func globMatch(pattern, name string) bool {
	// On a mismatch it is enough to backtrack to the last star, and let that match one more character.
	afterStar := ""
	fromStar := ""
	starred := false
	for name != "" {
		_, size := utf8.DecodeRuneInString(name)
		switch {
		case strings.HasPrefix(pattern, "*"):
			pattern = pattern[1:]
			afterStar = pattern
			fromStar = name
			starred = true
		case strings.HasPrefix(pattern, "?"):
			pattern = pattern[1:]
			name = name[size:]
		case strings.HasPrefix(pattern, name[:size]):
			pattern = pattern[size:]
			name = name[size:]
		case starred:
			_, size = utf8.DecodeRuneInString(fromStar)
			fromStar = fromStar[size:]
			pattern = afterStar
			name = fromStar
		default:
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}
