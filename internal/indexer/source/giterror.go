package source

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A stderrBuffer keeps the start of what git writes to its standard error.
type stderrBuffer struct{ text []byte }

func (c *stderrBuffer) Write(data []byte) (int, error) {
	const limit = 64 << 10
	c.text = append(c.text, data[:min(len(data), limit-len(c.text))]...)
	return len(data), nil
}

// Git before 2.38 calls such a repository unsafe.
var dubiousOwnership = regexp.MustCompile(`(?:dubious ownership in repository at |unsafe repository \()'(.*)'`)

type remedy struct {
	message *regexp.Regexp
	remedy  string
}

var refusal = regexp.MustCompile(`terminal prompts disabled|Authentication failed|returned error: 40[13]`)

// loginRemedies come first for a command that has a Login.
var loginRemedies = []remedy{
	{refusal, "give a token_file whose token may read the repository's code, or name the repository under skip"},
	{
		regexp.MustCompile(`returned error: 30\d`),
		"the token follows no redirect; if the repository was renamed, the next sync finds it",
	},
}

// remedies say what to do about the messages of git, ssh and curl. The first that matches applies.
var remedies = []remedy{
	{
		regexp.MustCompile(`Host key verification failed`),
		"check the host's key, and put it in ~/.ssh/known_hosts of the user that Tine runs as",
	},
	{
		regexp.MustCompile(`Permission denied \(\S*publickey`),
		"give the user that Tine runs as an ssh key that the host accepts, without a passphrase or in an agent",
	},
	{
		refusal,
		"check the URL, and give the user that Tine runs as a git credential helper with a token that can read it",
	},
	{
		regexp.MustCompile(`SSL certificate problem|certificate verification failed`),
		"if the host's certificate is from your own authority, name that one's PEM file in GIT_SSL_CAINFO",
	},
	{
		regexp.MustCompile(`(?i)repository (\S+ )?not found|does not appear to be a git repository`),
		"check the URL, and that Tine's credentials may read the repository",
	},
	{
		regexp.MustCompile(`Could not resolve (host|proxy)|Failed to connect|Connection (refused|timed out)`),
		"check the URL and the network; a proxy is named by https_proxy",
	},
	{
		regexp.MustCompile(`mismatched algorithms|does not support (our|this) (object|hash)`),
		"a repository with SHA-256 object names cannot be fetched; clone it, and index its path",
	},
	{
		regexp.MustCompile(`from promisor remote`),
		"this is a partial clone, and Tine does not fetch what it lacks; clone it again without --filter",
	},
	{
		regexp.MustCompile(`No space left on device|Disk quota exceeded`),
		"free some space, or move the mirror with --mirror-dir",
	},
	{
		regexp.MustCompile(`is corrupt|object file \S+ is empty|inflate: data stream error|bad object refs/tine/`),
		"run git fsck on a local source; for a URL, stop Tine and delete its mirror, which is then fetched again",
	},
}

// gitError formats a finished command's error as one line without credentials.
func gitError(command *exec.Cmd, err error) error {
	stderr, _ := command.Stderr.(*stderrBuffer)
	if stderr == nil || len(stderr.text) == 0 {
		return fmt.Errorf("git: %w", err)
	}
	login := loginOf(command)
	text := login.scrub(string(stderr.text))
	for _, argument := range command.Args {
		text = scrub(text, argument)
	}
	if found := dubiousOwnership.FindStringSubmatch(text); found != nil {
		return fmt.Errorf("git refuses %q, which belongs to another user: run Tine as its owner, or trust it with "+
			"'git config --global --add safe.directory %q' as the user that Tine runs as", found[1], found[1])
	}
	known := remedies
	if login != nil {
		known = slices.Concat(loginRemedies, remedies)
	}
	for _, r := range known {
		if r.message.Match(stderr.text) {
			return fmt.Errorf("git: %s (%s)", oneLine(text), r.remedy)
		}
	}
	return errors.New("git: " + oneLine(text))
}

// oneLine keeps the end of a long message too, since the cause may follow a server's banner.
func oneLine(text string) string {
	const kept = 1000
	if len(text) > 2*kept {
		text = text[:kept] + " ... " + text[len(text)-kept:]
	}
	text = strings.NewReplacer("fatal: ", "", "error: ", "").Replace(text)
	isSeparator := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), isSeparator), " ")
}
