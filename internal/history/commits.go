package history

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/history/graph"
)

// logCommand prints what readLog reads. No field can hold a NUL: git ends a message there.
var logCommand = []string{"log", "-z", "--format=%H%x00%P%x00%an%x00%ae%x00%at%x00%ct%x00%s%x00%B"}

// maxField cuts a message that no person wrote.
const maxField = 1 << 20

// readLog calls visit for each commit of logCommand. With --name-status, it then calls changed for each file.
func readLog(visit func(*graph.Commit) error, changed func(status, path string) error) func(io.Reader) error {
	return func(out io.Reader) error {
		reader := bufio.NewReaderSize(out, 64<<10)
		for {
			first, err := readField(reader)
			if err != nil {
				return ignoreEOF(err)
			}
			// Git puts a line end between a commit and its files.
			first = strings.TrimLeft(first, "\n")
			if first == "" {
				continue
			}
			fields := make([]string, 1, 7)
			if graph.IsHash(first) {
				fields = fields[:7]
			}
			for i := range fields {
				if fields[i], err = readField(reader); err != nil {
					return ignoreEOF(err)
				}
			}
			if len(fields) > 1 {
				err = visit(parseCommit(first, fields))
			} else if changed != nil {
				err = changed(first, fields[0])
			}
			if err != nil {
				return err
			}
		}
	}
}

// ignoreEOF leaves it to git's exit status to say whether its output was whole.
func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func readField(reader *bufio.Reader) (string, error) {
	var field strings.Builder
	for {
		part, err := reader.ReadSlice(0)
		if err == nil {
			part = part[:len(part)-1]
		}
		field.Write(part[:min(len(part), maxField-field.Len())])
		if !errors.Is(err, bufio.ErrBufferFull) {
			return field.String(), err
		}
	}
}

func parseCommit(hash string, fields []string) *graph.Commit {
	// A time that does not parse is 1970, as in git.
	authored, _ := strconv.ParseInt(fields[3], 10, 64)
	committed, _ := strconv.ParseInt(fields[4], 10, 64)
	return &graph.Commit{
		Hash: hash, Parents: strings.Fields(fields[0]), Author: fields[1], Email: fields[2],
		Authored: authored, Committed: committed, Subject: fields[5], Message: fields[6],
	}
}

// heading returns what lists show of a commit.
func heading(c *graph.Commit) api.Commit {
	const maxLength = 1000
	const lastSecond = 253402300799 // JSON has no year after 9999.
	text := func(s string) string { return strings.ToValidUTF8(s[:min(len(s), maxLength)], "\uFFFD") }
	return api.Commit{
		Commit: c.Hash, Author: text(c.Author), Email: text(c.Email), Subject: text(c.Subject),
		Time: time.Unix(min(max(c.Authored, 0), lastSecond), 0).UTC(),
	}
}

// describe calls visit for each of some commits.
func (s *Service) describe(ctx context.Context, t *tip, hashes []string, visit func(*graph.Commit)) error {
	if len(hashes) == 0 {
		return nil
	}
	read := readLog(func(c *graph.Commit) error { visit(c); return nil }, nil)
	return s.git(ctx, t, strings.Join(hashes, "\n")+"\n", read,
		slices.Concat(logCommand, []string{"--no-walk=unsorted", "--stdin"})...)
}

// load reads the commits of a tip that the graph lacks.
func (s *Service) load(ctx context.Context, t *tip) (graph.ID, error) {
	// A commit of a shallow repository has other ancestors than the same commit elsewhere.
	clone := ""
	if t.shallow != "" {
		clone = string(t.dir) + t.shallow
	}
	if id, found := s.graph.Find(clone, t.commit); found {
		return id, nil
	}
	unlock, err := s.locks.lock(ctx, "graph")
	if err != nil {
		return 0, err
	}
	defer unlock()
	if id, found := s.graph.Find(clone, t.commit); found {
		return id, nil
	}
	known := s.loaded[t.repository]
	input := strings.Join(append([]string{t.commit}, known...), "\n^") + "\n"
	isParent := map[string]bool{}
	for _, hash := range known {
		isParent[hash] = false
	}
	read := readLog(func(c *graph.Commit) error {
		for _, parent := range c.Parents {
			if _, isTip := isParent[parent]; isTip {
				isParent[parent] = true
			}
		}
		return s.graph.Add(clone, c)
	}, nil)
	arguments := slices.Concat(logCommand, []string{"--topo-order", "--reverse", "--ignore-missing", "--stdin"})
	if err := s.git(ctx, t, input, read, arguments...); err != nil {
		return 0, err
	}
	id, found := s.graph.Find(clone, t.commit)
	if !found {
		return 0, errLost(t.repo, t.commit)
	}
	s.loaded[t.repository] = append(slices.DeleteFunc(known, func(hash string) bool { return isParent[hash] }), t.commit)
	return id, nil
}

// gitPath returns git's path for one of the repo's.
func (t *tip) gitPath(path string) (string, error) {
	gitPath, ok := t.origin.GitPath(path)
	if !ok {
		return "", t.errNotInGit(path)
	}
	return gitPath, nil
}

func (t *tip) errNotInGit(path string) error {
	return api.Errorf(api.NotFound, "%q of repo %s has no history: it comes from an overlay, not from commit %s",
		path, t.repo, api.ShortHash(t.commit))
}

// readBlob copies a file of the tip, and reports whether there is one.
func (s *Service) readBlob(ctx context.Context, t *tip, gitPath string, to io.Writer) (found bool, err error) {
	entry, err := s.output(ctx, t, "", "ls-tree", t.commit, "--", gitPath)
	var mode, kind, object string
	if _, scanErr := fmt.Sscan(entry, &mode, &kind, &object); err != nil || scanErr != nil || kind != "blob" {
		return false, err
	}
	return true, s.git(ctx, t, "", func(out io.Reader) error {
		_, err := io.Copy(to, out)
		return err
	}, "cat-file", "blob", object)
}

// checkContent fails unless git has the file as it was indexed, since otherwise its lines are other lines.
func (s *Service) checkContent(ctx context.Context, t *tip, gitPath string, file *File) error {
	hash := sha256.New()
	found, err := s.readBlob(ctx, t, gitPath, hash)
	if err == nil && (!found || hex.EncodeToString(hash.Sum(nil)) != file.SHA256) {
		return t.errNotInGit(file.Path)
	}
	return err
}
