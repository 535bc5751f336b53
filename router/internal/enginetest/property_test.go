package enginetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/testseed"
)

const questionsPerStore = 25

var chunkSizes = rapid.SampledFrom([]int{1, 16, 60, 200, 4096})

// TestAnswersAreThoseOfAPlainScan builds one store by a history of changes, and another in one run from
// the repos that the caller may see. Both must answer as the oracle does, and in the same order.
func TestAnswersAreThoseOfAPlainScan(t *testing.T) {
	asked := 0
	answered := 0
	testseed.Check(t, func(t *rapid.T) {
		grown := newRig(t, layout{
			slices: 1 << rapid.IntRange(0, 3).Draw(t, "slices"),
			nodes:  rapid.IntRange(0, 3).Draw(t, "nodes"),
		})
		all := drawHistory(t, grown)
		if len(all) > 2 && rapid.Bool().Draw(t, "scoped") {
			grown.hidden = rapid.SampledFrom(all.names()).Draw(t, "hidden")
			delete(all, grown.hidden)
		}
		fresh := newRig(t, layout{slices: 2, chunkSize: chunkSizes.Draw(t, "chunk size")}).put(all).serve()
		grown.serve()
		for range questionsPerStore {
			q := drawQuestion(t, all.names())
			request := api.SearchRequest{Query: q.query, Filter: q.filter, Paging: drawPaging(t)}
			t.Logf("%+v", request)

			streamed := grown.stream(api.SearchRequest{Query: q.query, Filter: q.filter, Paging: api.Paging{
				AfterLine: request.AfterLine, Context: request.Context, Sort: request.Sort,
			}})
			checkEntries(t, all, q, streamed, view{afterLine: request.AfterLine, context: request.Context})
			if request.Sort == api.SortPath && !slices.IsSortedFunc(streamed, byPath) {
				t.Fatalf("not sorted by path: %q", heads(streamed))
			}

			paged := checkPages(t, grown.pages(request), request)
			checkEntries(t, all, q, paged, view{afterLine: request.AfterLine, context: request.Context, maxLines: request.Lines})
			if !slices.Equal(heads(paged), heads(streamed)) {
				t.Fatalf("the pages have\n%q\nand the stream\n%q", heads(paged), heads(streamed))
			}

			request.Limit = 0
			request.MaxBytes = rapid.SampledFrom([]int{0, 0, 1, 600}).Draw(t, "max bytes")
			checkSameUpToMaxBytes(t, paged, checkPages(t, fresh.pages(request), request), request.MaxBytes)
			checkCounts(t, all, q, grown)
			asked++
			answered += min(len(streamed), 1)
		}
	})
	if t.Logf("%d of %d questions had an answer", answered, asked); answered < asked/3 {
		t.Error("too few questions had an answer for the comparison to mean much")
	}
}

func drawHistory(t *rapid.T, r *rig) repos {
	all := repos{}
	for step := range rapid.IntRange(2, 6).Draw(t, "changes") {
		r.chunkSize = chunkSizes.Draw(t, "chunk size")
		if len(all) > 1 && rapid.IntRange(0, 4).Draw(t, "remove") == 4 {
			name := rapid.SampledFrom(all.names()).Draw(t, "removed")
			delete(all, name)
			r.apply(ingest.Change{Remove: []string{name}})
			continue
		}
		put := repos{}
		for i := range rapid.IntRange(1, 2).Draw(t, "repos") {
			name := repoNames[(step+i+rapid.IntRange(0, 3).Draw(t, "name"))%len(repoNames)]
			all[name] = drawFork(t, all)
			put[name] = all[name]
		}
		r.put(put)
	}
	return all
}

func drawPaging(t *rapid.T) api.Paging {
	return api.Paging{
		Limit:     rapid.SampledFrom([]int{1, 2, 5, 50}).Draw(t, "limit"),
		Lines:     rapid.SampledFrom([]int{1000, 1, 3}).Draw(t, "lines"),
		AfterLine: rapid.SampledFrom([]int{0, 0, 0, 0, 1, 4}).Draw(t, "after line"),
		Context:   rapid.SampledFrom([]int{0, 0, 1, 3}).Draw(t, "context"),
		Sort:      rapid.SampledFrom([]string{api.SortRank, api.SortPath}).Draw(t, "sort"),
	}
}

// clone copies a value as a client would receive it.
func clone[T any](t tb, value *T) (copied T) {
	encoded, err := json.Marshal(value)
	check(t, err)
	check(t, json.Unmarshal(encoded, &copied))
	return copied
}

func byPath(a, b api.File) int { return strings.Compare(a.Raw(), b.Raw()) }

// heads names entries by their paths and repos.
func heads(entries []api.File) (names []string) {
	for _, entry := range entries {
		names = append(names, fmt.Sprint(entry.Raw(), entry.Repos))
	}
	return names
}

// shown writes an entry's lines as an excerpt does.
func shown(t tb, entry api.File) (lines []string) {
	t.Helper()
	for _, line := range entry.Lines {
		var spans []span
		end := 0
		for _, r := range line.Ranges {
			if r[0] < end || r[1] < r[0] || r[1] > len(line.Text) || !utf8.ValidString(line.Text[r[0]:r[1]]) {
				t.Fatalf("%s: bad ranges in %+v", entry.Path, line)
			}
			spans = append(spans, span{r[0], r[1]})
			end = r[1]
		}
		if !utf8.ValidString(line.Text) {
			t.Fatalf("%s: the text %q is not UTF-8", entry.Path, line.Text)
		}
		separator := map[bool]string{false: ":", true: "-"}[line.Context]
		lines = append(lines, fmt.Sprint(line.Line, separator, mark(line.Text, spans)))
	}
	return lines
}

// checkPages returns the entries of all pages.
func checkPages(t tb, pages []*api.Page, request api.SearchRequest) (entries []api.File) {
	t.Helper()
	for i, page := range pages {
		isLast := i == len(pages)-1
		size := len(page.Files)
		if request.Limit > 0 && (size > request.Limit || size < request.Limit && !isLast && request.MaxBytes == 0) {
			t.Fatalf("page %d of %d has %d entries", i+1, len(pages), size)
		}
		text := 0
		for _, entry := range page.Files {
			text += len(entry.Path) + len(strings.Join(shown(t, entry), ""))
		}
		if size == 0 && len(pages) > 1 || request.MaxBytes > 0 && size > 1 && text > request.MaxBytes {
			t.Fatalf("page %d of %d has %d entries, with %d bytes of text", i+1, len(pages), size, text)
		}
		entries = append(entries, page.Files...)
	}
	return entries
}

// checkSameUpToMaxBytes lets max_bytes cut an entry short after its first match, if the entry says so.
func checkSameUpToMaxBytes(t tb, whole, cut []api.File, maxBytes int) {
	t.Helper()
	whole = clone(t, &whole)
	cut = clone(t, &cut)
	isMatch := func(line api.Line) bool { return !line.Context }
	for i := range min(len(whole), len(cut)) {
		kept := len(cut[i].Lines)
		if maxBytes > 0 && kept < len(whole[i].Lines) && slices.ContainsFunc(cut[i].Lines, isMatch) {
			whole[i].MoreLines = whole[i].MoreLines || slices.ContainsFunc(whole[i].Lines[kept:], isMatch)
			whole[i].Lines = whole[i].Lines[:kept]
		}
	}
	if !reflect.DeepEqual(whole, cut) {
		t.Fatalf("one store answers\n%+v\nand the other, with max_bytes=%d,\n%+v", whole, maxBytes, cut)
	}
}

func (q question) answer(f *file) (bool, []span) { return allOf(q.repos, q.filters, q.terms).test(f) }

func checkEntries(t tb, all repos, q question, entries []api.File, v view) {
	t.Helper()
	want := map[string]string{}
	got := map[string]string{}
	// Files with the same whole answer belong in one entry.
	wholeAnswers := map[string]string{}
	for _, f := range all.files() {
		holds, matches := q.answer(f)
		if e := v.excerpt(f.text, matches); holds && (len(matches) == 0 || e.matching > 0) {
			want[f.repo+":"+f.path] = fmt.Sprintf("%q more=%v %s %v", e.lines, e.more, f.language, f.generated)
			everyLine := view{}.excerpt(f.text, matches).lines
			wholeAnswers[f.repo+":"+f.path] = fmt.Sprintf("%q %q %q", f.path, all[f.repo][f.path], everyLine)
		}
	}
	entryOf := map[string]int{}
	for i, entry := range entries {
		if len(entry.Repos) == 0 || !slices.IsSorted(entry.Repos) {
			t.Fatalf("%s has the repos %q", entry.Path, entry.Repos)
		}
		for _, repo := range entry.Repos {
			name := repo + ":" + entry.Raw()
			if _, twice := got[name]; twice || all[repo][entry.Raw()] != all[entry.Repos[0]][entry.Raw()] {
				t.Fatalf("%s is listed twice, or with another content: %q", name, heads(entries))
			}
			got[name] = fmt.Sprintf("%q more=%v %s %v", shown(t, entry), entry.MoreLines, entry.Language, entry.Generated)
			if first, seen := entryOf[wholeAnswers[name]]; seen && first != i && want[name] != "" {
				t.Fatalf("%s is not folded with an equal answer: %q", name, heads(entries))
			}
			entryOf[wholeAnswers[name]] = i
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
		if got[name] != want[name] {
			repo, path, _ := strings.Cut(name, ":")
			t.Fatalf("%s %s, %+v, in %q, which holds %q\n got %s\nwant %s",
				q.query, q.filter, v, name, all[repo][path], got[name], want[name])
		}
	}
}

func checkCounts(t tb, all repos, q question, r *rig) {
	t.Helper()
	var want []api.RepoCount
	for _, name := range all.names() {
		if selected, _ := q.repos.test(&file{repo: name}); !selected {
			continue
		}
		count := api.RepoCount{Repo: name}
		for _, f := range (repos{name: all[name]}).files() {
			if passes, _ := q.filters.test(f); passes {
				count.Searched++
			}
			if holds, matches := q.answer(f); holds {
				count.Files++
				count.Lines += view{}.excerpt(f.text, matches).matching
			}
		}
		want = append(want, count)
	}
	counts, err := r.Count(r.context(), &api.CountRequest{At: r.at, Query: q.query, Filter: q.filter})
	check(t, err)
	if q.narrowsInParentheses {
		// Such a filter may spare files and repos the search, so only what was found is compared.
		counts.Repos = found(counts.Repos)
		want = found(want)
	}
	if !counts.Complete || !slices.Equal(counts.Repos, want) {
		t.Fatalf("count %s %s\n got %+v\nwant %+v", q.query, q.filter, counts.Repos, want)
	}
}

func found(counts []api.RepoCount) (kept []api.RepoCount) {
	for _, count := range counts {
		count.Searched = 0
		if count.Files > 0 {
			kept = append(kept, count)
		}
	}
	return kept
}
