package preprocess

import (
	"sort"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// assumedArm returns the innermost arm around an offset that was taken on an assumption, or -1.
func (in *Inclusion) assumedArm(offset int32) int {
	if i := in.assumptionAt(offset); i >= 0 {
		return in.assumed[i].arm
	}
	return -1
}

// An assumption is an arm that another build might not take. outer is the index of the assumption around it, or -1.
type assumption struct{ arm, outer int }

// assumptionAt returns the index of the innermost assumption around an offset, or -1.
func (in *Inclusion) assumptionAt(offset int32) int {
	i := sort.Search(len(in.assumed), func(i int) bool { return in.File.directives[in.assumed[i].arm].end > offset }) - 1
	for depth := 0; i >= 0 && depth < maxNesting; depth++ {
		if _, end := in.File.armRange(in.assumed[i].arm); offset < end {
			return i
		}
		i = in.assumed[i].outer
	}
	return -1
}

// HasRival says whether a name declared at an offset also stands in another arm, which another build would take
// instead. Arms that also hold its use do not count.
func (in *Inclusion) HasRival(name string, offset int32, use token.Pos) bool {
	f := in.File
	for arm := in.assumedArm(offset); arm >= 0; arm = in.assumedArm(f.directives[arm].start) {
		if start, end := f.armRange(arm); use.File == f.File && start <= use.Offset && use.Offset < end {
			return false
		}
		first := int(f.directives[arm].first)
		for other := first; other < len(f.directives) && f.directives[other].startsArm(); {
			if start, end := f.armRange(other); other != arm && in.unit.mayContain(f.Text[start:end], name) {
				return true
			}
			other = int(f.directives[other].next)
		}
	}
	return false
}

// Mentions says whether the text has a word anywhere.
func (f *File) Mentions(word string) bool { return containsWord(f.Text, word) }

func (u *Unit) mayContain(text, word string) bool {
	const bytesPerSearch = 64
	u.searched += len(text) + bytesPerSearch
	return u.searched > maxSearchedBytes || containsWord(text, word)
}

func containsWord(text, word string) bool {
	for range token.Occurrences(text, word) {
		return true
	}
	return false
}
