package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/indexer/source"
)

// A repository is the path of a bare git repository.
type repository string

func (r repository) git(ctx context.Context, input io.Reader, arguments ...string) error {
	arguments = append([]string{"--git-dir", string(r), "-c", "core.fsync=none"}, arguments...)
	command := exec.CommandContext(ctx, "git", arguments...)
	command.Stdin = input
	_, err := harness.Measure(command)
	return err
}

// cachedRepository returns the repository in dir, and creates it with fill unless an earlier run did.
// If alternate is set, the repository shares its objects.
func cachedRepository(
	ctx context.Context, dir string, alternate repository, fill func(*importStream) error,
) (repository, error) {
	if _, err := os.Stat(dir); err == nil {
		return repository(dir), nil
	}
	temp := repository(dir + ".draft")
	if err := os.RemoveAll(string(temp)); err != nil {
		return "", err
	}
	err := temp.git(ctx, nil, "init", "--quiet", "--bare", "--template=", "--initial-branch=main")
	if err == nil && alternate != "" {
		err = os.WriteFile(string(temp)+"/objects/info/alternates", []byte(alternate+"/objects\n"), 0o644)
	}
	if err == nil {
		err = temp.write(ctx, fill)
	}
	if err != nil {
		return "", err
	}
	return repository(dir), os.Rename(string(temp), dir)
}

// An importStream is input for git fast-import.
type importStream struct{ *bufio.Writer }

func (r repository) write(ctx context.Context, fill func(*importStream) error) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		s := &importStream{bufio.NewWriterSize(writer, 1<<20)}
		err := fill(s)
		_ = writer.CloseWithError(errors.Join(err, s.Flush()))
	}()
	return r.git(ctx, reader, "-c", "core.compression=1", "fast-import", "--quiet", "--force", "--depth=0")
}

// commit starts a commit on a branch. An empty parent makes a root commit.
func (s *importStream) commit(branch, parent string) {
	fmt.Fprintf(s, "commit refs/heads/%s\ncommitter bench <bench@example.invalid> 1 +0000\ndata 0\n", branch)
	if parent != "" {
		fmt.Fprintf(s, "from %s^0\n", parent)
	}
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func quoted(path string) string { return `"` + escapes.Replace(path) + `"` }

func (s *importStream) put(mode, path string, content []byte) {
	fmt.Fprintf(s, "M %s inline %s\ndata %d\n%s\n", mode, quoted(path), len(content), content)
}

// importDirectory returns a function that commits a directory's files and links to main: all, or those of some folders.
func importDirectory(dir string, folders ...string) func(*importStream) error {
	if len(folders) == 0 {
		folders = []string{"."}
	}
	return func(s *importStream) error {
		s.commit("main", "")
		for _, folder := range folders {
			if err := s.putFolder(dir, folder); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *importStream) putFolder(dir, folder string) error {
	return fs.WalkDir(os.DirFS(dir), folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case entry.Type().IsRegular():
			content, err := os.ReadFile(filepath.Join(dir, path))
			s.put("644", path, content)
			return err
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(filepath.Join(dir, path))
			s.put("120000", path, []byte(target))
			return err
		}
		return nil
	})
}

// An editor changes the source files of one revision, as a fork's commits would.
type editor struct {
	tree   *source.Tree
	files  []source.File
	random *rand.Rand
}

func (r repository) editor(ctx context.Context, revision string, random *rand.Rand) (*editor, error) {
	tree, err := source.Open(ctx, string(r), source.Options{Revision: revision})
	if err != nil {
		return nil, err
	}
	files, err := tree.Files()
	if err != nil {
		return nil, errors.Join(err, tree.Close())
	}
	files = slices.DeleteFunc(files, func(file source.File) bool {
		return file.Skip != source.NotSkipped || !slices.Contains([]string{".cpp", ".h", ".td", ".ll"}, path.Ext(file.Path))
	})
	return &editor{tree: tree, files: files, random: random}, nil
}

func (e *editor) close() { _ = e.tree.Close() }

// pick returns some different files.
func (e *editor) pick(count int) []source.File {
	e.random.Shuffle(len(e.files), func(i, j int) { e.files[i], e.files[j] = e.files[j], e.files[i] })
	return e.files[:min(count, len(e.files))]
}

// edit replaces a line at three places in each of some files, with lines that hold a word.
func (e *editor) edit(s *importStream, count int, word string) error {
	for _, file := range e.pick(count) {
		content, err := e.tree.Read(&file, nil)
		if err != nil {
			return err
		}
		lines := bytes.SplitAfter(content, []byte("\n"))
		for range 3 {
			lines[e.random.IntN(len(lines))] = fmt.Appendf(nil, "  // Fork change.\n  %s(%d);\n", word, e.random.Uint32())
		}
		s.put("644", file.Path, bytes.Join(lines, nil))
	}
	return nil
}

// insert adds one line with a word to each of some files. It is a declaration that C++ allows nearly anywhere, and
// goes at a random blank line that follows the end of a statement or a block.
func (e *editor) insert(s *importStream, count int, word string) error {
	for _, file := range e.pick(count) {
		content, err := e.tree.Read(&file, nil)
		if err != nil {
			return err
		}
		gaps := []int{0}
		for i := range content {
			if (content[i] == ';' || content[i] == '}') && bytes.HasPrefix(content[i+1:], []byte("\n\n")) {
				gaps = append(gaps, i+len(";\n\n"))
			}
		}
		line := fmt.Appendf(nil, "static_assert(%d, %q);\n", 1+e.random.Uint32N(1<<30), word)
		s.put("644", file.Path, slices.Insert(content, gaps[e.random.IntN(len(gaps))], line...))
	}
	return nil
}
