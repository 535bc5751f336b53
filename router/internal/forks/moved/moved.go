// Package moved recognises a file at another path, by the end of its path and by its text.
package moved

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CommonSuffix counts the components at the end of two paths that are equal.
func CommonSuffix(a, b string) (count int) {
	for a != "" && b != "" {
		i := strings.LastIndexByte(a, '/')
		j := strings.LastIndexByte(b, '/')
		if a[i+1:] != b[j+1:] {
			break
		}
		count++
		a = a[:max(i, 0)]
		b = b[:max(j, 0)]
	}
	return count
}

// The bounds of a line that is worth a search.
const (
	minLetters   = 10
	maxLineBytes = 200
)

// RareLines returns up to count lines to search for, without their indentation: the one with the most letters from
// each part of a text. The start of a file comes last, because licences and includes are alike in many files.
func RareLines(lines []string, count int) (rare []string) {
	for part := range slices.Chunk(lines, len(lines)/count+1) {
		best := ""
		bestLetters := minLetters - 1
		for _, line := range part {
			line = strings.TrimSpace(line)
			if len(line) > maxLineBytes || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\x00") {
				continue
			}
			if letters := countLetters(line); letters > bestLetters {
				best = line
				bestLetters = letters
			}
		}
		if best != "" && !slices.Contains(rare, best) {
			rare = append(rare, best)
		}
	}
	slices.Reverse(rare)
	return rare
}

func countLetters(line string) (count int) {
	for _, r := range line {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			count++
		}
	}
	return count
}
