package history

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// addDiff adds a commit's change against its first parent, with the repo's paths and only the repo's files.
func (s *Service) addDiff(ctx context.Context, t *tip, reply *CommitReply, maxBytes int) error {
	details := &reply.Details
	hash := details.Commit.Commit
	if strings.Contains(t.shallow, hash) {
		reply.Partial = true
		details.DiffNote = "The change is unknown: this is the oldest commit of a shallow clone."
		return nil
	}
	arguments := []string{"diff-tree", "-p", "-M", "--root", "--no-commit-id"}
	if len(details.Parents) > 0 {
		arguments = append(arguments, details.Parents[0])
	}
	arguments = append(arguments, hash, "--")
	if t.origin.Folder != "" {
		arguments = append(arguments, t.origin.Folder)
	}
	var text []byte
	err := s.git(ctx, t, "", func(out io.Reader) (err error) {
		if text, err = io.ReadAll(io.LimitReader(out, int64(maxBytes)+1)); len(text) > maxBytes {
			return errStop
		}
		return err
	}, arguments...)
	if err != nil {
		return err
	}
	if len(text) > maxBytes {
		text = text[:bytes.LastIndex(text, []byte("\ndiff --git "))+1]
		reply.Partial = true
		details.DiffNote = fmt.Sprintf("The diff is over %d MiB, so its last files are left out. ", maxBytes>>20)
	}
	details.Diff = string(text)
	if t.origin.Folder+t.origin.Prefix != "" || len(t.origin.Excludes) > 0 {
		var omitted int
		if details.Diff, omitted, err = t.translateDiff(text); omitted > 0 {
			details.DiffNote += fmt.Sprintf("Files that %s excludes are left out: %d.", t.repo, omitted)
		}
	}
	details.DiffNote = strings.TrimSpace(details.DiffNote)
	return err
}

func (t *tip) translateDiff(text []byte) (diff string, omitted int, err error) {
	repoPath, err := t.origin.RepoPaths()
	if err != nil {
		return "", 0, err
	}
	files, _, err := gitdiff.Parse(bytes.NewReader(text))
	var out strings.Builder
	for _, file := range files {
		if _, isKept := repoPath(cmp.Or(file.NewName, file.OldName)); !isKept {
			omitted++
			continue
		}
		for _, name := range []*string{&file.OldName, &file.NewName} {
			if *name != "" {
				*name, _ = repoPath(*name)
			}
		}
		out.WriteString(file.String())
	}
	return out.String(), omitted, err
}
