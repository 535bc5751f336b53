package discovery

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/tine-search/tine/internal/textfile"
)

const maxTokenFile = 16 << 10

// readToken returns the token in a file, if one is named. Its errors quote neither the content nor the path, since
// that may be a token that was pasted in its place.
func readToken(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	raw, err := readStart(path, maxTokenFile+1)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("cannot read the token_file: %w "+
			"(give the path of a file that holds the token; a relative one starts at the sync file's directory)", failed.Err)
	} else if err != nil {
		return "", err
	}
	// The echo of cmd.exe keeps the quotes, and its copy adds a Ctrl-Z.
	token := strings.Trim(strings.TrimSpace(strings.TrimRight(string(textfile.Decode(raw)), "\x1a")), `"'`)
	switch {
	case len(raw) > maxTokenFile:
		return "", fmt.Errorf("the token_file is over %d KiB; it must hold only the token", maxTokenFile>>10)
	case token == "":
		return "", errors.New("the token_file is empty")
	case strings.ContainsRune(token, 0):
		return "", errors.New("the token_file is not UTF-8; save it in that encoding")
	case strings.ContainsAny(token, " \t\r\n"):
		return "", errors.New("the token_file has more than one word; it must hold only the token")
	case strings.ContainsFunc(token, func(r rune) bool { return r < '!' || r > '~' }):
		return "", errors.New("the token_file has a character that no token has, such as a curly quote or an " +
			"invisible one; paste the token again")
	}
	return token, nil
}

func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
