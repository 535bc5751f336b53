package match

import (
	"math/bits"
	"slices"
	"sort"
	"strings"
)

// A text is a file as lines. Hunks are applied to it, and taken back, while a series is matched.
type text struct {
	content string
	// starts has the offset of each line, then the content's length.
	starts []int32
	// origins has each line's number in the repo's file, if the text has been edited.
	origins []int32

	// keys, buckets and byBucket are an index of the lines by key. It is built when it is first needed.
	keys              []uint32
	buckets, byBucket []int32
	// scans counts the searches that were made without the index.
	scans int
}

func newText(content string) *text {
	t := &text{content: content, starts: make([]int32, 1, strings.Count(content, "\n")+2)}
	end := 0
	for line := range strings.Lines(content) {
		end += len(line)
		t.starts = append(t.starts, int32(end))
	}
	return t
}

func (t *text) count() int { return len(t.starts) - 1 }

func (t *text) line(i int) string { return t.lines(i, i+1) }

func (t *text) lines(start, end int) string { return t.content[t.starts[start]:t.starts[end]] }

// origin returns the number of a line in the repo's file, from 1. Past the end it returns the last line's.
func (t *text) origin(i int) int {
	i = min(i, t.count()-1)
	if t.origins == nil || i < 0 {
		return i + 1
	}
	return int(t.origins[i])
}

// withoutEnd returns a line without its LF or CRLF.
func withoutEnd(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

// keyOf hashes a line without its white space, by FNV-1a.
func keyOf(line string) uint32 {
	key := uint32(2166136261)
	for i := range len(line) {
		if line[i] > ' ' {
			key = (key ^ uint32(line[i])) * 16777619
		}
	}
	return key
}

// maxScans is the number of scans that cost about as much as building the index.
const maxScans = 24

// equalTo returns, in order, at least the lines that equal one but for their ends. Do not change the result.
func (t *text) equalTo(line string) (found []int32) {
	if t.scans++; t.keys != nil || t.scans > maxScans {
		return t.bucket(keyOf(line))
	}
	line = withoutEnd(line)
	for i := range t.count() {
		if extra := int(t.starts[i+1]-t.starts[i]) - len(line); uint(extra) <= 2 && withoutEnd(t.line(i)) == line {
			found = append(found, int32(i))
		}
	}
	return found
}

// bucket returns, in order, the lines with a key and perhaps a few others.
func (t *text) bucket(key uint32) []int32 {
	if t.keys == nil {
		t.buildIndex()
	}
	b := t.bucketOf(key)
	return t.byBucket[t.buckets[b]:t.buckets[b+1]]
}

func (t *text) bucketOf(key uint32) int { return int(key^key>>16) & (len(t.buckets) - 3) }

// buildIndex is a counting sort. The counts go two places up, so that filling moves each start to where it belongs.
func (t *text) buildIndex() {
	t.keys = make([]uint32, t.count())
	t.buckets = make([]int32, 1<<bits.Len(uint(t.count()))+2)
	for i := range t.keys {
		t.keys[i] = keyOf(t.line(i))
		t.buckets[t.bucketOf(t.keys[i])+2]++
	}
	for b := 2; b < len(t.buckets); b++ {
		t.buckets[b] += t.buckets[b-1]
	}
	t.byBucket = make([]int32, t.count())
	for i, key := range t.keys {
		next := &t.buckets[t.bucketOf(key)+1]
		t.byBucket[*next] = int32(i)
		*next++
	}
}

// nearest returns the part of some ascending lines that is around one, with at most limit of them.
func nearest(lines []int32, around, limit int) []int32 {
	middle := sort.Search(len(lines), func(i int) bool { return int(lines[i]) >= around })
	start := max(min(middle-limit/2, len(lines)-limit), 0)
	return lines[start:min(start+limit, len(lines))]
}

// A span is the lines [start, end), counted from 0.
type span struct{ start, end int }

func (s span) contains(other span) bool { return s.start <= other.start && other.end <= s.end }

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }

// A replacement gives a span a new content.
type replacement struct {
	span
	content string
}

// replace returns the text with some replacements. It skips one that overlaps an earlier one.
func (t *text) replace(replacements []replacement) *text {
	if len(replacements) == 0 {
		return t
	}
	sort.SliceStable(replacements, func(i, j int) bool { return replacements[i].start < replacements[j].start })
	var content strings.Builder
	origins := make([]int32, 0, t.count())
	add := func(lines string) {
		content.WriteString(lines)
		if lines != "" && !strings.HasSuffix(lines, "\n") {
			content.WriteByte('\n')
		}
	}
	copied := 0
	copyTo := func(end int) {
		add(t.lines(copied, end))
		for ; copied < end; copied++ {
			origins = append(origins, int32(t.origin(copied)))
		}
	}
	for _, r := range replacements {
		if r.start < copied {
			continue
		}
		copyTo(r.start)
		add(r.content)
		for range strings.Lines(r.content) {
			origins = append(origins, int32(t.origin(min(copied, max(r.end-1, r.start)))))
			copied++
		}
		copied = r.end
	}
	copyTo(t.count())
	edited := newText(content.String())
	edited.origins = origins
	return edited
}

// narrow leaves out the lines at both ends of a replacement that it does not change.
func (t *text) narrow(r replacement) replacement {
	lines := slices.Collect(strings.Lines(r.content))
	for r.start < r.end && len(lines) > 0 && t.line(r.start) == lines[0] {
		r.start++
		lines = lines[1:]
	}
	for r.start < r.end && len(lines) > 0 && t.line(r.end-1) == lines[len(lines)-1] {
		r.end--
		lines = lines[:len(lines)-1]
	}
	r.content = strings.Join(lines, "")
	return r
}
