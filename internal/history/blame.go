package history

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/history/graph"
	"github.com/tine-search/tine/internal/textfile"
)

const (
	// maxExtension is how many of a file's earlier versions are tried for a blame to extend.
	maxExtension = 100
	// maxBoundaries bounds the other versions that an extension may have to blame some lines of, after merges.
	maxBoundaries = 4
)

// Blame implements Backend.
func (s *Service) Blame(ctx context.Context, request *BlameRequest) (_ *api.Blame, err error) {
	defer s.metrics.observe("blame", time.Now(), &err)
	t, err := s.open(request.Repo)
	if err != nil {
		return nil, err
	}
	answer := &api.Blame{Ranges: []api.BlameRange{}, Commits: map[string]api.Commit{}}
	var isDownstream func(hash string) bool
	if request.Base != nil {
		base, err := s.open(*request.Base)
		if err != nil {
			return nil, err
		}
		if isDownstream, err = s.downstreamOf(ctx, t, base); err != nil {
			return nil, err
		}
		answer.Shallow = base.shallow != ""
	}
	whole, err := s.blameFile(ctx, t, &request.File)
	if err != nil {
		return nil, err
	}
	for _, r := range whole.between(max(request.File.From, 1), cmp.Or(request.File.To, math.MaxInt)) {
		answer.Ranges = append(answer.Ranges, r)
		if _, isKnown := answer.Commits[r.Commit]; isKnown {
			continue
		}
		commit := whole.Commits[r.Commit]
		if isDownstream != nil {
			commit.Downstream = new(isDownstream(r.Commit))
		}
		answer.Commits[r.Commit] = commit
		answer.Shallow = answer.Shallow || strings.Contains(t.shallow, r.Commit)
	}
	return answer, nil
}

// A blame is that of a whole file.
type blame struct {
	SHA256  string                `cbor:"SHA256"`
	Ranges  []api.BlameRange      `cbor:"Ranges"`
	Commits map[string]api.Commit `cbor:"Commits"`
}

// between returns the ranges of some lines.
func (b *blame) between(from, to int) (ranges []api.BlameRange) {
	first, _ := slices.BinarySearchFunc(b.Ranges, from, func(r api.BlameRange, line int) int { return r.To - line })
	for _, r := range b.Ranges[first:] {
		if r.From > to {
			break
		}
		ranges = append(ranges, api.BlameRange{From: max(r.From, from), To: min(r.To, to), Commit: r.Commit})
	}
	return ranges
}

// A blamer makes blames in one repo.
type blamer struct {
	*Service
	tip *tip
	// ignored lists the commits of .git-blame-ignore-revs.
	ignored string
}

// key names a blame by the last commit that changed the file, which forks share.
func (b *blamer) key(commit, path string) string {
	return digest("blame 1", commit, path, b.ignored, b.tip.shallow)
}

func (s *Service) blameFile(ctx context.Context, t *tip, file *File) (*blame, error) {
	path, err := t.gitPath(file.Path)
	if err != nil {
		return nil, err
	}
	b := &blamer{Service: s, tip: t}
	if b.ignored, err = s.ignoredCommits(ctx, t); err != nil {
		return nil, err
	}
	last, err := s.output(ctx, t, "", "rev-list", "-1", t.commit, "--", path)
	if last = strings.TrimSpace(last); err != nil || last == "" {
		return nil, cmp.Or(err, t.errNotInGit(file.Path))
	}
	key := b.key(last, path)
	unlock, err := s.locks.lock(ctx, key)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if cached := s.blames.get(key); cached != nil {
		if cached.SHA256 != file.SHA256 {
			return nil, t.errNotInGit(file.Path)
		}
		s.metrics.blames.WithLabelValues("cached").Inc()
		return cached, nil
	}
	if err := s.checkContent(ctx, t, path, file); err != nil {
		return nil, err
	}
	made, err := b.make(ctx, last, path)
	if err != nil {
		return nil, err
	}
	made.SHA256 = file.SHA256
	if err := s.blames.put(key, made); err != nil {
		s.log.Warn("cannot keep a blame", "error", err)
	}
	return made, nil
}

// ignoredCommits reads .git-blame-ignore-revs. It skips a line that is no whole hash, where git would fail.
func (s *Service) ignoredCommits(ctx context.Context, t *tip) (string, error) {
	var content, list strings.Builder
	_, err := s.readBlob(ctx, t, ".git-blame-ignore-revs", &content)
	for line := range strings.Lines(string(textfile.Decode([]byte(content.String())))) {
		hash, _, _ := strings.Cut(line, "#")
		if hash = strings.ToLower(strings.TrimSpace(hash)); graph.IsHash(hash) && len(hash) == len(t.commit) {
			list.WriteString(hash + "\n")
		}
	}
	return list.String(), err
}

func (b *blamer) make(ctx context.Context, commit, path string) (*blame, error) {
	how := "extended"
	made, err := b.extend(ctx, commit, path)
	if err == nil && made == nil {
		how = "computed"
		var entries []blameEntry
		entries, err = b.run(ctx, path, commit)
		made = &blame{Commits: map[string]api.Commit{}}
		for _, entry := range entries {
			made.Ranges = append(made.Ranges, entry.BlameRange)
		}
	}
	if err != nil {
		return nil, err
	}
	b.metrics.blames.WithLabelValues(how).Inc()
	made.Ranges = joinRanges(made.Ranges)
	known := made.Commits
	made.Commits = map[string]api.Commit{}
	var unknown []string
	for _, r := range made.Ranges {
		if _, isListed := made.Commits[r.Commit]; !isListed && known[r.Commit].Commit == "" {
			unknown = append(unknown, r.Commit)
		}
		made.Commits[r.Commit] = known[r.Commit]
	}
	return made, b.describe(ctx, b.tip, unknown, func(c *graph.Commit) { made.Commits[c.Hash] = heading(c) })
}

func joinRanges(ranges []api.BlameRange) (joined []api.BlameRange) {
	slices.SortFunc(ranges, func(a, b api.BlameRange) int { return a.From - b.From })
	for _, r := range ranges {
		if n := len(joined); n > 0 && joined[n-1].Commit == r.Commit && joined[n-1].To+1 == r.From {
			joined[n-1].To = r.To
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// A fileVersion is a file in a commit.
type fileVersion struct{ commit, path string }

// extend blames only the commits since a version whose blame is kept. It returns nil if that cannot be done.
func (b *blamer) extend(ctx context.Context, commit, path string) (*blame, error) {
	earlier, err := b.output(ctx, b.tip, "", "rev-list", fmt.Sprint("-", maxExtension), commit, "--", path)
	if err != nil {
		return nil, err
	}
	for previous := range strings.FieldsSeq(earlier) {
		if kept := b.blames.get(b.key(previous, path)); kept != nil {
			return b.extendFrom(ctx, commit, fileVersion{previous, path}, kept)
		}
	}
	return nil, nil
}

func (b *blamer) extendFrom(ctx context.Context, commit string, previous fileVersion, kept *blame) (*blame, error) {
	entries, err := b.run(ctx, previous.path, commit, "^"+previous.commit)
	if err != nil {
		return nil, err
	}
	made := &blame{Commits: kept.Commits}
	older := map[fileVersion][]blameEntry{}
	for _, entry := range entries {
		if entry.isBoundary {
			at := fileVersion{entry.Commit, entry.path}
			older[at] = append(older[at], entry)
		} else {
			made.Ranges = append(made.Ranges, entry.BlameRange)
		}
	}
	if len(older) > maxBoundaries {
		return nil, nil
	}
	for at, entries := range older {
		from := kept
		// A merged branch may have begun before the version that is kept.
		if at != previous {
			if from, err = b.blameLines(ctx, at, entries); err != nil {
				return nil, err
			}
		}
		for _, entry := range entries {
			shift := entry.From - entry.line
			for _, r := range from.between(entry.line, entry.To-shift) {
				made.Ranges = append(made.Ranges, api.BlameRange{From: r.From + shift, To: r.To + shift, Commit: r.Commit})
			}
		}
	}
	return made, nil
}

// blameLines blames the part of an older version that some entries point into.
func (b *blamer) blameLines(ctx context.Context, at fileVersion, wanted []blameEntry) (*blame, error) {
	first := math.MaxInt
	last := 0
	for _, entry := range wanted {
		first = min(first, entry.line)
		last = max(last, entry.line+entry.To-entry.From)
	}
	entries, err := b.run(ctx, at.path, fmt.Sprintf("-L%d,%d", first, last), at.commit)
	part := &blame{}
	for _, entry := range entries {
		part.Ranges = append(part.Ranges, entry.BlameRange)
	}
	part.Ranges = joinRanges(part.Ranges)
	return part, err
}

// A blameEntry is one of git blame --incremental.
type blameEntry struct {
	api.BlameRange
	// path and line are where the commit has the range's first line.
	path string
	line int
	// isBoundary says that git stopped at the commit, and the lines may be older.
	isBoundary bool
}

func (b *blamer) run(ctx context.Context, path string, revisions ...string) (entries []blameEntry, err error) {
	arguments := []string{"blame", "--incremental", "--root"}
	if b.ignored != "" {
		arguments = append(arguments, "--ignore-revs-file=/dev/stdin")
	}
	err = b.git(ctx, b.tip, b.ignored, func(out io.Reader) error {
		entries, err = readBlame(out)
		return err
	}, slices.Concat(arguments, revisions, []string{"--", path})...)
	return entries, err
}

func readBlame(out io.Reader) (entries []blameEntry, err error) {
	reader := bufio.NewReader(out)
	// Git describes a commit only the first time.
	isBoundary := map[string]bool{}
	var entry blameEntry
	for {
		line, err := reader.ReadString('\n')
		if err != nil {
			return entries, ignoreEOF(err)
		}
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case entry.Commit == "":
			var count int
			if _, err := fmt.Sscan(value, &entry.line, &entry.From, &count); err != nil {
				return nil, fmt.Errorf("git blame printed %.100q", line)
			}
			entry.Commit = key
			entry.To = entry.From + count - 1
		case key == "boundary":
			isBoundary[entry.Commit] = true
		case key == "filename":
			entry.path = value
			if unquoted, err := strconv.Unquote(value); err == nil && value[0] == '"' {
				entry.path = unquoted
			}
			entry.isBoundary = isBoundary[entry.Commit]
			entries = append(entries, entry)
			entry = blameEntry{}
		}
	}
}
