package history

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/history/graph"
)

// Log implements Backend. Git only walks: the filters are applied here, so no text of the caller's reaches it.
func (s *Service) Log(ctx context.Context, request *LogRequest) (_ *LogReply, err error) {
	defer s.metrics.observe("log", time.Now(), &err)
	t, err := s.open(request.Repo)
	if err != nil {
		return nil, err
	}
	p := &page{
		author: strings.ToLower(request.Author), message: strings.ToLower(request.Message),
		after: request.After, limit: request.Limit,
		reply: LogReply{Commits: []api.Commit{}, Shallow: t.shallow != ""},
	}
	revisions := []string{t.commit}
	if request.NotIn != nil {
		base, err := s.open(*request.NotIn)
		if err != nil {
			return nil, err
		}
		if p.isDownstream, err = s.downstreamOf(ctx, t, base); err != nil {
			return nil, err
		}
		p.reply.Shallow = p.reply.Shallow || base.shallow != ""
		// This spares the walk of the shared history. With a path, it would change which commits git shows.
		if base.dir == t.dir && request.Directory == "" && t.origin.Folder == "" {
			revisions = append(revisions, "^"+base.commit)
		}
	}
	if request.File != nil {
		err = s.logFile(ctx, t, request.File, p)
	} else {
		err = s.logDirectory(ctx, t, revisions, request.Directory, p)
	}
	if err != nil {
		return nil, err
	}
	return &p.reply, nil
}

// A page collects the commits that pass a request's filters.
type page struct {
	author, message string
	isDownstream    func(hash string) bool
	// after is empty once the previous page's last commit has gone by.
	after string
	limit int
	reply LogReply
}

func (p *page) add(c *graph.Commit) error {
	has := func(text, part string) bool { return part == "" || strings.Contains(strings.ToLower(text), part) }
	switch {
	case p.after != "":
		if c.Hash == p.after {
			p.after = ""
		}
	case !has(c.Author+" <"+c.Email+">", p.author), !has(c.Message, p.message):
	case p.isDownstream != nil && !p.isDownstream(c.Hash):
	case len(p.reply.Commits) >= p.limit:
		p.reply.More = true
		return errStop
	default:
		p.reply.Commits = append(p.reply.Commits, heading(c))
	}
	return nil
}

func (s *Service) logDirectory(ctx context.Context, t *tip, revisions []string, directory string, p *page) error {
	path, err := t.gitPath(directory)
	if err != nil {
		return err
	}
	arguments := slices.Concat(logCommand, revisions, []string{"--"})
	if path != "" {
		arguments = append(arguments, path)
	}
	return s.git(ctx, t, "", readLog(p.add, nil), arguments...)
}

func (s *Service) logFile(ctx context.Context, t *tip, file *File, p *page) error {
	path, err := t.gitPath(file.Path)
	if err != nil {
		return err
	}
	if file.From == 0 {
		return s.follow(ctx, t, path, p)
	}
	if err := s.checkContent(ctx, t, path, file); err != nil {
		return err
	}
	lines := fmt.Sprintf("-L%d,%d:%s", file.From, file.To, path)
	return s.git(ctx, t, "", readLog(p.add, nil), slices.Concat(logCommand, []string{"--no-patch", lines, t.commit})...)
}

// follow gives the commits of git log --follow, which cannot use Bloom filters and so compares every commit's trees.
// That command walks all commits by date and shows those, other than merges, that change the path. Where one
// creates it by a rename or a copy, the rest of the walk looks for the old path.
func (s *Service) follow(ctx context.Context, t *tip, path string, p *page) error {
	walked := map[string]bool{}
	for {
		var last, creator string
		read := readLog(func(c *graph.Commit) error {
			if last = c.Hash; walked[last] {
				return nil
			}
			return p.add(c)
		}, func(status, changed string) error {
			if status != "A" || changed != path || walked[last] {
				return nil
			}
			creator = last
			return errStop
		})
		arguments := []string{"--full-history", "--no-merges", "--no-renames", "--name-status", t.commit, "--", path}
		err := s.git(ctx, t, "", read, slices.Concat(logCommand, arguments)...)
		if err != nil || creator == "" {
			return err
		}
		path, err = s.pathBefore(ctx, t, creator, path)
		if err == nil {
			err = s.walkUntil(ctx, t, creator, walked)
		}
		if err != nil {
			return err
		}
	}
}

// pathBefore returns the path that a commit renamed or copied a file from, or else the same path.
func (s *Service) pathBefore(ctx context.Context, t *tip, commit, path string) (string, error) {
	out, err := s.output(ctx, t, "", "log", "-1", "--follow", "-z", "--format=", "--name-status", commit, "--", path)
	if fields := strings.Split(out, "\x00"); len(fields) > 2 && fields[2] == path {
		return fields[1], err
	}
	return path, err
}

// walkUntil notes the commits that git log comes to, up to and including one.
func (s *Service) walkUntil(ctx context.Context, t *tip, last string, walked map[string]bool) error {
	err := s.git(ctx, t, "", func(out io.Reader) error {
		for lines := bufio.NewScanner(out); lines.Scan(); {
			walked[lines.Text()] = true
			if walked[last] {
				return errStop
			}
		}
		return nil
	}, "rev-list", t.commit)
	if err == nil && !walked[last] {
		return errors.New("git's walk changed between two runs")
	}
	return err
}
