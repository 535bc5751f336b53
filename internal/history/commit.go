package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/history/graph"
)

// A branch is a tip with the commits that it reaches.
type branch struct {
	*tip
	reach *roaring.Bitmap
}

// branches are the repos of a request. Nothing may depend on a commit that is not among all.
type branches struct {
	list []branch
	all  *roaring.Bitmap
	// unknown are the repos without history, and lost says why one that should have it does not.
	unknown []string
	lost    error
}

// holder returns a repo that reaches a commit. It prefers one that has all the commit's files, at git's own paths.
func (b *branches) holder(id graph.ID) *tip {
	var first, whole *tip
	for _, each := range b.list {
		if !each.reach.Contains(id) {
			continue
		}
		first = cmp.Or(first, each.tip)
		if each.origin.Folder == "" && len(each.origin.Excludes) == 0 {
			if each.origin.Prefix == "" {
				return each.tip
			}
			whole = cmp.Or(whole, each.tip)
		}
	}
	return cmp.Or(whole, first)
}

// index returns a repo's place in the list, or -1.
func (b *branches) index(repo string) int {
	return slices.IndexFunc(b.list, func(each branch) bool { return each.repo == repo })
}

// unite sets all from the list.
func (b *branches) unite() {
	reaches := make([]*roaring.Bitmap, len(b.list))
	for i, each := range b.list {
		reaches[i] = each.reach
	}
	b.all = roaring.FastOr(reaches...)
}

// dropLost makes a repo unknown if an error says that git has lost it, and reports whether it did.
func (b *branches) dropLost(err error) bool {
	lost, isLost := errors.AsType[*lostError](err)
	if !isLost {
		return false
	}
	at := b.index(lost.repo)
	if at < 0 {
		return false
	}
	b.list = slices.Delete(b.list, at, at+1)
	b.unknown = append(b.unknown, lost.repo)
	b.lost = cmp.Or(b.lost, err)
	b.unite()
	return true
}

// Commit implements Backend.
func (s *Service) Commit(ctx context.Context, request *CommitRequest) (_ *CommitReply, err error) {
	defer s.metrics.observe("commit", time.Now(), &err)
	prefix := strings.ToLower(request.Commit)
	if err := CheckCommit(prefix); err != nil {
		return nil, err
	}
	b, err := s.loadBranches(ctx, request.Repos)
	if err != nil {
		return nil, err
	}
	// The graph outlives a source that is deleted or rewritten, which must not fail the answer for the other repos.
	for {
		if reply, err := s.commitIn(ctx, b, prefix, request); !b.dropLost(err) {
			return reply, err
		}
	}
}

func (s *Service) commitIn(
	ctx context.Context, b *branches, prefix string, request *CommitRequest,
) (*CommitReply, error) {
	id, err := s.findCommit(prefix, b)
	if err != nil {
		return nil, err
	}
	t := b.holder(id)
	if at := b.index(request.DiffRepo); at >= 0 && b.list[at].reach.Contains(id) {
		t = b.list[at].tip
	}
	hash := s.graph.Hash(id)
	reply := &CommitReply{Details: api.CommitDetails{DiffRepo: t.repo, Unknown: b.unknown}}
	err = s.describe(ctx, t, []string{hash}, func(c *graph.Commit) {
		reply.Details.Commit = heading(c)
		reply.Details.Message = strings.ToValidUTF8(c.Message, "\uFFFD")
		reply.Details.Parents = append([]string{}, c.Parents...)
	})
	if err == nil {
		err = s.addDiff(ctx, t, reply, request.MaxDiff)
	}
	if err != nil {
		return nil, err
	}
	copies, err := s.findCopies(ctx, id, b)
	if err != nil {
		return nil, err
	}
	s.addStatuses(&reply.Details, copies, b)
	return reply, nil
}

// CheckCommit refuses all but a hash and its abbreviations. Nothing that a caller calls a commit is passed to git.
func CheckCommit(commit string) error {
	if !graph.IsPrefix(strings.ToLower(commit)) {
		return api.Errorf(api.BadRequest, "%.80q is not a commit's hash: give %d or more hexadecimal digits",
			commit, graph.MinPrefix)
	}
	return nil
}

func (s *Service) loadBranches(ctx context.Context, repos []Repo) (*branches, error) {
	b := &branches{}
	for _, repo := range repos {
		var id graph.ID
		t, err := s.open(repo)
		if err == nil {
			id, err = s.load(ctx, t)
		}
		switch failure, _ := errors.AsType[*api.Error](err); {
		case err == nil:
			b.list = append(b.list, branch{t, s.graph.Reach(id)})
			continue
		case failure == nil || failure.Problem == api.Overloaded:
			return nil, err
		case failure.Problem != api.NotFound:
			b.lost = cmp.Or(b.lost, err)
		}
		b.unknown = append(b.unknown, repo.Name)
	}
	b.unite()
	return b, nil
}

func (s *Service) findCommit(prefix string, b *branches) (graph.ID, error) {
	found := s.graph.Lookup(prefix, b.all)
	switch {
	case len(found) > 0:
	case b.lost != nil:
		return 0, b.lost
	case len(b.list) == 0:
		return 0, api.Errorf(api.NotFound, "no repo has history; %s", HowToEnable)
	default:
		return 0, api.Errorf(api.NotFound, "no repo has commit %s in its history", prefix)
	}
	best := found[0]
	for _, id := range found {
		if s.graph.Hash(id) != s.graph.Hash(best) {
			return 0, api.Errorf(api.BadRequest, "several commits start with %s; give more digits", prefix)
		}
		if b.holder(id).shallow == "" {
			best = id
		}
	}
	return best, nil
}

// findCopies returns a commit and its copies.
func (s *Service) findCopies(ctx context.Context, id graph.ID, b *branches) ([]graph.ID, error) {
	copies, candidates := s.graph.Copies(id, b.all)
	wanted := map[*tip][]graph.ID{}
	for _, candidate := range candidates {
		for _, each := range []graph.ID{id, candidate.ID} {
			wanted[b.holder(each)] = append(wanted[b.holder(each)], each)
		}
	}
	changes := map[string]change{}
	for t, ids := range wanted {
		if err := s.readChanges(ctx, t, ids, changes); err != nil {
			return nil, err
		}
	}
	for _, candidate := range candidates {
		if changes[s.graph.Hash(id)].isCopy(changes[s.graph.Hash(candidate.ID)], candidate.SameAuthorship) {
			copies = append(copies, candidate.ID)
		}
	}
	return s.graph.WithTheirCopies(copies, b.all), nil
}

func (s *Service) addStatuses(details *api.CommitDetails, copies []graph.ID, b *branches) {
	hash := details.Commit.Commit
	change := s.graph.NewChange(copies, b.all)
	statuses := make([]graph.Status, len(b.list))
	for i, each := range b.list {
		statuses[i] = change.In(each.reach, hash)
	}
	details.Warning = s.warning(s.graph.Original(copies, hash), statuses, b)
	details.Statuses = []api.CommitStatus{}
	for i, each := range b.list {
		status := statuses[i]
		if !status.Taken {
			if each.shallow != "" {
				details.Unknown = append(details.Unknown, each.repo)
			}
			continue
		}
		row := api.CommitStatus{Repo: each.repo, Status: api.Present, Evidence: api.ByPick}
		if row.Commit = s.graph.Hash(status.Copy); row.Commit == hash {
			row.Evidence = api.ByAncestor
		}
		if status.Reverted {
			row.Status = api.Reverted
			row.Revert = s.graph.Hash(status.Revert)
		} else {
			row.Warning = details.Warning
		}
		details.Statuses = append(details.Statuses, row)
	}
}

// warning names a revert of upstream's, which is whoever has the original commit. One that some repo has and has
// since undone does not count: a branch that was cut in between is only behind.
func (s *Service) warning(original string, statuses []graph.Status, b *branches) string {
	isUndone := func(revert graph.ID) bool {
		for i, status := range statuses {
			if status.Taken && !status.Reverted && b.list[i].reach.Contains(revert) {
				return true
			}
		}
		return false
	}
	for i, status := range statuses {
		if status.Reverted && len(s.graph.Lookup(original, b.list[i].reach)) > 0 && !isUndone(status.Revert) {
			return fmt.Sprintf("%s later reverted it in %s", b.list[i].repo, api.ShortHash(s.graph.Hash(status.Revert)))
		}
	}
	return ""
}
