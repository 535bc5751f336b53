package lsp

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tine-search/tine/internal/lsp/checkout"
)

// The copies for one checkout are in CACHE/HASH/REPO/PATH, beside a file that describes the checkout. An editor may
// start another server for them, which then finds its way back.
const descriptionName = ".checkout.json"

// copyPath returns where the copy of a repo's file goes.
func copyPath(cacheDir string, c checkout.Checkout, path string) string {
	return filepath.Join(copiesDir(cacheDir, c), folderName(c.Repo), filepath.FromSlash(path))
}

func copiesDir(cacheDir string, c checkout.Checkout) string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q", c))
	return filepath.Join(cacheDir, fmt.Sprintf("%x", hash[:6]))
}

var unsafeInName = regexp.MustCompile(`^\.|[^\w.@-]`)

func folderName(repo string) string { return unsafeInName.ReplaceAllString(repo, "_") }

// parseCopy is the inverse of copyPath.
func parseCopy(cacheDir, local string) (c checkout.Checkout, path string, isCopy bool) {
	below, isBelow := checkout.Below(cacheDir, local)
	parts := strings.SplitN(filepath.ToSlash(below), "/", 3)
	if !isBelow || len(parts) < 3 {
		return c, "", false
	}
	description, err := os.ReadFile(filepath.Join(cacheDir, parts[0], descriptionName))
	if err != nil || json.Unmarshal(description, &c) != nil {
		return c, "", false
	}
	return c, parts[2], true
}

func writeCopy(cacheDir string, c checkout.Checkout, path, content string) error {
	description, err := json.Marshal(c)
	if err == nil {
		err = errors.Join(
			writeReadOnly(filepath.Join(copiesDir(cacheDir, c), descriptionName), string(description)),
			writeReadOnly(copyPath(cacheDir, c, path), content))
	}
	if err != nil {
		return fmt.Errorf("cannot keep a copy of %s, which the checkout lacks: %w", path, err)
	}
	return nil
}

// writeReadOnly replaces a file in one step. It leaves one that is right alone, or the editor would load it again.
func writeReadOnly(path, content string) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == content {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.WriteString(content)
	if err := errors.Join(err, temp.Chmod(0o400), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
