package source

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// workTreeOf returns the nearest directory at or above dir that has a .git, or nothing.
func workTreeOf(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		above := filepath.Dir(dir)
		if above == dir {
			return ""
		}
		dir = above
	}
}

// enterWorkTree asks the work tree at top what it ignores in a folder, and what it has not checked out there.
// A folder that is ignored whole was asked for by name, and keeps its files.
func (w *walker) enterWorkTree(ctx context.Context, top, folder string) error {
	top = filepath.Clean(top)
	inside := strings.TrimPrefix(w.root+folder, strings.TrimSuffix(top, "/")+"/")
	pathspec := "./" + strings.SplitAfter(inside, "/")[0]
	ignored, err := listFiles(ctx, top, "--others", "--ignored", "--exclude-standard", "--directory", "--", pathspec)
	if err != nil {
		return err
	}
	for path := range strings.SplitSeq(ignored, "\x00") {
		if below, found := strings.CutPrefix(path, inside); found && below != "" {
			w.ignored[folder+strings.TrimSuffix(below, "/")] = true
		}
	}
	tracked, err := listFiles(ctx, top, "-t", "--stage", "--", pathspec)
	// An entry is a tag, a mode, an object and a stage, then a tab and the path.
	for entry := range strings.SplitSeq(tracked, "\x00") {
		head, path, _ := strings.Cut(entry, "\t")
		below, found := strings.CutPrefix(path, inside)
		switch {
		case !found:
		case strings.HasPrefix(head, "S "):
			w.noteSparse(folder + below)
		case strings.Contains(head, " 160000 "):
			w.noteSubmodule(folder+below, strings.Fields(head)[2])
		}
	}
	return err
}

// listFiles runs git ls-files. A directory whose .git is no repository has nothing to list.
func listFiles(ctx context.Context, top string, arguments ...string) (string, error) {
	command := gitCommand(ctx, append([]string{"-C", top, "--literal-pathspecs", "ls-files", "-z"}, arguments...)...)
	command.Env = append(command.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(top))
	listing, err := runGit(ctx, command)
	if err == nil {
		return listing, nil
	}
	if text := err.Error(); strings.Contains(text, "not a git repository") || strings.Contains(text, "invalid gitfile") {
		return "", nil
	}
	return "", fmt.Errorf("cannot tell which files git ignores in %q: %w", top, err)
}

// noteSubmodule lists a submodule, as a commit's tree does, if its folder is empty or gone.
func (w *walker) noteSubmodule(path, commit string) {
	if info, err := os.Lstat(w.root + path); err == nil && !info.IsDir() {
		return
	}
	entries, err := os.ReadDir(w.root + path)
	if os.IsNotExist(err) || err == nil && (len(entries) == 0 || len(entries) == 1 && entries[0].Name() == ".git") {
		id, _ := hex.DecodeString(commit) // Git wrote it.
		w.addAbsent(path, true, File{Skip: Submodule, ObjectID: string(id)})
	}
}

// noteSparse lists a file that a sparse checkout leaves out, or the highest of its folders that is left out whole.
func (w *walker) noteSparse(path string) {
	end := 0
	for name := range strings.SplitSeq(path, "/") {
		end += len(name)
		if w.absent[path[:end]] {
			return
		}
		if _, err := os.Lstat(w.root + path[:end]); os.IsNotExist(err) {
			w.addAbsent(path[:end], end < len(path), File{Skip: NotCheckedOut})
			return
		}
		end++
	}
}

// addAbsent adds a skipped entry for a path below the root, once: a conflict has an entry in the index for each side.
func (w *walker) addAbsent(path string, isFolder bool, file File) {
	file.Path = w.prefix + path
	if !w.absent[path] && !w.layout.excluded(file.Path, isFolder) {
		w.add(file, &unix.Stat_t{})
		_, _ = w.hash.Write([]byte(file.ObjectID))
	}
	w.absent[path] = true
}
