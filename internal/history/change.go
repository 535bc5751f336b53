package history

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/tine-search/tine/internal/history/graph"
)

// maxChangeLines bounds what is compared of one commit.
const maxChangeLines = 10_000

// A change is the sorted hashes of the lines that a commit adds and removes, each with its file's base name.
// It leaves out context, spacing and directories, which differ between forks.
type change []uint64

// isCopy compares the changes of a commit and a candidate. With the same author and time, half of the lines
// are enough, since a pick may be adapted. With only the same subject, nine tenths must agree.
func (c change) isCopy(other change, sameAuthorship bool) bool {
	shared := 0
	for _, line := range c {
		if _, found := slices.BinarySearch(other, line); found {
			shared++
		}
	}
	size := max(len(c), len(other))
	return shared > 0 && (sameAuthorship && 2*shared >= size || 10*shared >= 9*size)
}

// readChanges adds the changes of some of a tip's commits to a map.
func (s *Service) readChanges(ctx context.Context, t *tip, ids []graph.ID, into map[string]change) error {
	var wanted []string
	for _, id := range ids {
		hash := s.graph.Hash(id)
		if _, isKnown := into[hash]; isKnown {
			continue
		}
		cached, isCached := s.changes.Get(hash)
		into[hash] = cached
		// The oldest commit of a shallow clone seems to add every file.
		if !isCached && !strings.Contains(t.shallow, hash) {
			wanted = append(wanted, hash)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	err := s.git(ctx, t, strings.Join(wanted, "\n")+"\n", func(out io.Reader) error { return parseChanges(out, into) },
		"diff-tree", "--stdin", "--root", "-p", "-U0", "--no-renames")
	if err != nil {
		return err
	}
	for _, hash := range wanted {
		slices.Sort(into[hash])
		into[hash] = slices.Compact(into[hash])
		s.changes.Add(hash, into[hash], 8*cap(into[hash])+128)
	}
	return nil
}

func parseChanges(out io.Reader, into map[string]change) error {
	reader := bufio.NewReader(out)
	var commit string
	var file uint64
	inHunk := false
	for isStart := true; ; {
		line, err := reader.ReadSlice('\n')
		isCut := errors.Is(err, bufio.ErrBufferFull)
		switch {
		case err != nil && !isCut:
			return ignoreEOF(err)
		case !isStart:
		case line[0] == '@':
			inHunk = true
		case line[0] == '+' || line[0] == '-':
			if words := bytes.Join(bytes.Fields(line), nil); inHunk && len(words) > 1 && len(into[commit]) < maxChangeLines {
				into[commit] = append(into[commit], file^xxhash.Sum64(words))
			}
		case bytes.HasPrefix(line, []byte("diff ")):
			inHunk = false
			file = xxhash.Sum64(line[bytes.LastIndexByte(line, '/')+1:])
		case graph.IsHash(string(bytes.TrimSpace(line))):
			commit = string(bytes.TrimSpace(line))
		}
		isStart = !isCut
	}
}

// downstreamOf returns a test for the commits of a tip that a base does not have under any hash.
func (s *Service) downstreamOf(ctx context.Context, t, base *tip) (func(hash string) bool, error) {
	var key [2]graph.ID
	for i, each := range []*tip{t, base} {
		var err error
		if key[i], err = s.load(ctx, each); err != nil {
			return nil, err
		}
	}
	own, isCached := s.downstream.Get(key)
	if !isCached {
		var err error
		if own, err = s.findDownstream(ctx, t, base, s.graph.Reach(key[0]), s.graph.Reach(key[1])); err != nil {
			return nil, err
		}
		s.downstream.Add(key, own, int(own.GetSizeInBytes())+256)
	}
	return func(hash string) bool { return len(s.graph.Lookup(hash, own)) > 0 }, nil
}

func (s *Service) findDownstream(
	ctx context.Context, t, base *tip, reach, baseReach *roaring.Bitmap,
) (*roaring.Bitmap, error) {
	own := roaring.New()
	uncertain := map[graph.ID][]graph.Candidate{}
	var ours, theirs []graph.ID
	for id := range roaring.Values(roaring.AndNot(reach, baseReach)) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		copies, candidates := s.graph.Copies(id, baseReach)
		if len(copies) > 0 {
			continue
		}
		own.Add(id)
		for _, candidate := range candidates {
			uncertain[id] = append(uncertain[id], candidate)
			ours = append(ours, id)
			theirs = append(theirs, candidate.ID)
		}
	}
	changes := map[string]change{}
	if err := s.readChanges(ctx, t, ours, changes); err != nil {
		return nil, err
	}
	if err := s.readChanges(ctx, base, theirs, changes); err != nil {
		return nil, err
	}
	for id, candidates := range uncertain {
		for _, candidate := range candidates {
			if changes[s.graph.Hash(id)].isCopy(changes[s.graph.Hash(candidate.ID)], candidate.SameAuthorship) {
				own.Remove(id)
			}
		}
	}
	return own, nil
}
