package web_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/tlstest"
	"github.com/tine-search/tine/router"
	"github.com/tine-search/tine/shard"
)

// repos are contents by repo and path.
type repos map[string]map[string]string

// toyForks are three forks of a small compiler. The newest has two more lines at the top of Toy.cpp, and another cost.
func toyForks() repos {
	older := map[string]string{
		"include/Target.h": `namespace toy {
class Target {
public:
  virtual int cost(int width) const;
};
int neverCalled() { return 0; }
int widen(int value);
int widen(long value);
}
`,
		"lib/Target.cpp": `#include "Target.h"
namespace toy {
int Target::cost(int width) const { return width; }
}
`,
		"lib/Toy.cpp": `#include "Target.h"
namespace toy {
class ToyTarget : public Target {
  int cost(int width) const override { return 2 * width; }
};
int total(const Target &target) {
  return target.cost(32); // estimate
}
}
`,
		"lib/Guess.cpp":   "#include \"Target.h\"\ntemplate <class T> int guess(T t) { return t.unknown().cost(1); }\n",
		"lib/Toy.td":      "class Op;\ndef Mul : Op; // estimate\n",
		"test/costs.ll":   "; Estimates\ndefine void @costs() {\n  ret void\n}\n",
		"assets/logo.bin": "\x00\x01",
		"assets/empty":    "",
	}
	newer := maps.Clone(older)
	newer["lib/Toy.cpp"] = "// A toy.\n\n" + strings.Replace(older["lib/Toy.cpp"], "2 * width", "3 * width", 1)
	newer["lib/New.cpp"] = "int fresh;\n"
	return repos{"toy-8": older, "toy-9": older, "toy-10": newer}
}

// numbered returns lines that each hold their number.
func numbered(format string, count int) string {
	var text strings.Builder
	for line := range count {
		fmt.Fprintf(&text, format+"\n", line+1)
	}
	return text.String()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// A server is a router and a shard on loopback, with a client that keeps cookies.
type server struct {
	t      *testing.T
	url    string
	client *http.Client
	// tokenFile is empty without tokens.
	tokenFile string
	store     store.Store
}

type setup struct {
	// tokens holds a pattern of repos for each token.
	tokens map[string]string
	// links holds the link templates of some repos.
	links map[string]string
	// symlinks are the paths whose content is the target of a link.
	symlinks []string
	// tls serves HTTPS, with a certificate that only the browsers accept.
	tls bool
	// peers stands between the router and the shard.
	peers func(*shard.Node) membership.Peers
	// history, if set, makes every repo seem to come from a commit.
	history history.Backend
}

func makeSymlinks(tree *source.Tree, targets map[string]string, paths []string) {
	list := tree.Files
	tree.Files = func() ([]source.File, error) {
		files, err := list()
		for i, file := range files {
			if slices.Contains(paths, file.Path) {
				files[i] = source.File{Path: file.Path, Skip: source.Symlink, ObjectID: targets[file.Path]}
			}
		}
		return files, err
	}
}

func serve(t *testing.T, contents repos, with setup) *server {
	s, err := store.Open(t.TempDir())
	check(t, err)
	files, _ := store.InPlace(s)
	change := ingest.Change{Slices: 4, Links: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		tree := source.Memory(name, contents[name])
		if with.history != nil {
			tree.Revision = strings.Repeat("1", 40)
		}
		makeSymlinks(tree, contents[name], with.symlinks)
		change.Put = append(change.Put, tree)
		change.Links[name] = "https://host.example/{path}#n{line}"
	}
	maps.Copy(change.Links, with.links)
	_, err = ingest.Run(t.Context(), s, files, change)
	check(t, err)
	node, err := shard.Start(t.Context(), shard.Config{Store: s, Files: files})
	check(t, err)
	t.Cleanup(node.Close)

	front := router.Front{Listen: "127.0.0.1:0"}
	if with.tokens != nil {
		text := "tokens:\n"
		for token, pattern := range with.tokens {
			text += fmt.Sprintf("- {name: %s, sha256: %x, repos: [%q]}\n", token, sha256.Sum256([]byte(token)), pattern)
		}
		front.Tokens = filepath.Join(t.TempDir(), "tokens.yaml")
		check(t, os.WriteFile(front.Tokens, []byte(text), 0o600))
	}
	if with.tls {
		front.TLSCert = filepath.Join(t.TempDir(), "tine.crt")
		front.TLSKey = filepath.Join(t.TempDir(), "tine.key")
		tlstest.Write(t, front.TLSCert, front.TLSKey)
	}
	listener, err := router.Listen(front, slog.New(slog.DiscardHandler))
	check(t, err)
	config := router.Config{Store: s, Peers: membership.SingleNode(node), History: with.history}
	ended := make(chan error)
	if with.peers != nil {
		config.Peers = with.peers(node)
	}
	go func() { ended <- listener.Serve(t.Context(), config) }()
	t.Cleanup(func() { check(t, <-ended) })

	jar, err := cookiejar.New(nil)
	check(t, err)
	return &server{t, listener.URL(), &http.Client{Jar: jar}, front.Tokens, s}
}

// A page is where a request ended, after any redirects.
type page struct {
	node
	status int
	header http.Header
	url    *url.URL
	body   string
}

// address is the page's URL without its host.
func (p page) address() string { return strings.TrimPrefix(p.url.String(), "http://"+p.url.Host) }

func (s *server) read(response *http.Response, err error) page {
	s.t.Helper()
	check(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(s.t, err)
	root, err := html.Parse(strings.NewReader(string(body)))
	check(s.t, err)
	return page{node{root}, response.StatusCode, response.Header, response.Request.URL, string(body)}
}

func (s *server) get(address string) page {
	s.t.Helper()
	return s.read(s.client.Get(s.url + address))
}

func (s *server) post(address string, form url.Values) page {
	s.t.Helper()
	return s.read(s.client.PostForm(s.url+address, form))
}

func (s *server) search(query string) page { return s.get("/?q=" + url.QueryEscape(query)) }

// follow takes the first link that matches a selector and, unless it is empty, has a text.
func (s *server) follow(from page, selector, text string) page {
	s.t.Helper()
	for _, link := range from.all(selector) {
		if text == "" || link.text() == text {
			to, err := from.url.Parse(link.attribute("href"))
			check(s.t, err)
			return s.get(page{url: to}.address())
		}
	}
	s.t.Fatalf("%s has no link %s %q, only %q", from.address(), selector, text, from.texts(selector))
	return page{}
}
