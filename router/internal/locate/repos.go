package locate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tine-search/tine/internal/storage/catalog"
)

// maxDirectories bounds the directories above a repo's root in which its name is sought.
const maxDirectories = 32

// reposIn returns the selected repo that some directories name, the innermost first, and one whose name they resemble,
// as llvm-toolchain-14-14.0.6 does llvm-14. Either may be nil.
func (f *finder) reposIn(directories []string) (named, similar *catalog.Repo) {
	directories = directories[max(0, len(directories)-maxDirectories):]
	words := wordsOf(strings.Join(directories, "/"))
	var namedEnd, similarWords, similarEnd int
	for i := range f.Visible {
		repo := &f.Visible[i]
		if !f.Selected.Contains(repo.ID) {
			continue
		}
		for end := len(directories); end > namedEnd; end-- {
			if endsIn(directories[:end], repo.Name) {
				named = repo
				namedEnd = end
			}
		}
		own := wordsOf(repo.Name)
		end := endOfSubsequence(words, own)
		if end > 0 && (len(own) > similarWords || len(own) == similarWords && end < similarEnd) {
			similar = repo
			similarWords = len(own)
			similarEnd = end
		}
	}
	return named, similar
}

// endsIn reports whether the last directories spell a repo's name, which may have slashes.
func endsIn(directories []string, name string) bool {
	count := strings.Count(name, "/") + 1
	return count <= len(directories) && strings.EqualFold(strings.Join(directories[len(directories)-count:], "/"), name)
}

func wordsOf(text string) []string {
	isSeparator := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	return strings.FieldsFunc(strings.ToLower(text), isSeparator)
}

// endOfSubsequence returns how many words it takes to meet all the wanted ones in order, or zero.
func endOfSubsequence(words, wanted []string) (end int) {
	for _, word := range wanted {
		at := slices.Index(words[end:], word)
		if at < 0 {
			return 0
		}
		end += at + 1
	}
	return end
}
