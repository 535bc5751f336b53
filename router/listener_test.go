package router

import (
	"bufio"
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/client"
)

var twoRepos = repos{"open": {"a.c": "int shared;\n"}, "vendor": {"a.c": "int shared;\n"}}

// eventually polls for what a server does in its own time. The bound is only there to end a failing test.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); <-time.After(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until", what)
		}
	}
}

func TestListenRefusesUnsafeOrBrokenSettings(t *testing.T) {
	busy := httptest.NewServer(nil)
	defer busy.Close()
	tokens := writeTokens(t, t.TempDir(), nil)
	for want, front := range map[string]Front{
		`--listen "192.0.2.1:1" is open`:         {Listen: "192.0.2.1:1"},
		`--listen ":0" is open`:                  {Listen: ":0"},
		`--metrics-listen "192.0.2.1:1" is open`: {MetricsListen: "192.0.2.1:1"},
		"takes HOST:PORT":                        {Listen: "7700"},
		"address already in use":                 {Listen: busy.Listener.Addr().String()},
		"exclude each other":                     {Tokens: tokens, Anonymous: true},
		"no such file":                           {Tokens: tokens + ".missing"},
		"--tls-cert and --tls-key":               {TLSCert: tokens},
		"PEM":                                    {TLSCert: tokens, TLSKey: tokens},
		"--user-header and --trusted-proxy":      {Tokens: tokens, UserHeader: "X-User"},
		"--user-header needs --tokens":           {UserHeader: "X-User", TrustedProxies: []string{"127.0.0.1"}},
		"neither an IP address":                  {Tokens: tokens, UserHeader: "X-User", TrustedProxies: []string{"proxy"}},
		"--rate is for each token":               {Rate: 1},
		"cannot be negative":                     {PageTimeout: -1},
	} {
		front.Listen = cmp.Or(front.Listen, "127.0.0.1:0")
		listener, err := Listen(front, slog.New(slog.DiscardHandler))
		if err == nil {
			listener.Close()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWithoutTokensForeignHostsAreRefused(t *testing.T) {
	listener := newStore(t, twoRepos).listen(t, Front{MetricsListen: "127.0.0.1:0", AllowedHosts: []string{"tine.example"}})
	metrics := "http://" + listener.MetricsAddress()
	for _, url := range []string{listener.URL() + "/api/v1/repos", listener.URL() + "/readyz", metrics + "/metrics", metrics + "/debug/pprof/"} {
		for host, want := range map[string]int{"": 200, "localhost:1": 200, "tine.example": 200, "other.example": 403} {
			if status, body := fetch(t, http.DefaultClient, url, http.Header{"Host": {host}}); status != want {
				t.Errorf("%s as %q: got %d %s", url, host, status, body)
			}
		}
	}
	if status, _ := fetch(t, http.DefaultClient, listener.URL()+"/metrics", http.Header{}); status != http.StatusNotFound {
		t.Errorf("metrics are still on the main listener: %d", status)
	}
}

func TestTokenFileIsFollowed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	tokens := writeTokens(t, dir, map[string]string{"kept": "open", "revoked": "open"})
	url := newStore(t, twoRepos).listen(t, Front{Tokens: tokens}).URL()
	works := func(token string) bool {
		status, _ := fetch(t, http.DefaultClient, url+"/api/v1/repos", http.Header{"Authorization": {"Bearer " + token}})
		return status == http.StatusOK
	}
	check(t, os.WriteFile(tokens, []byte("tokens: [{name"), 0o600))
	eventually(t, "the broken file is reported", func() bool {
		_, metrics := fetch(t, http.DefaultClient, url+"/metrics", http.Header{})
		return strings.Contains(metrics, "tine_token_file_stale 1")
	})
	if !works("revoked") {
		t.Error("a broken file ended the old tokens")
	}
	writeTokens(t, dir, map[string]string{"kept": "open"})
	eventually(t, "the token is revoked", func() bool { return !works("revoked") })
	if !works("kept") {
		t.Error("another token went with it")
	}
}

func TestTLSProxyUsersAndRates(t *testing.T) {
	// The standard library's test certificate is good for 127.0.0.1.
	donor := httptest.NewUnstartedServer(nil)
	donor.EnableHTTP2 = true
	donor.StartTLS()
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	check(t, err)
	dir := t.TempDir()
	pair := filepath.Join(dir, "pair.pem")
	check(t, os.WriteFile(pair, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	tokens := writeTokens(t, dir, map[string]string{"ci": "vendor"})
	content, err := os.ReadFile(tokens)
	check(t, err)
	check(t, os.WriteFile(tokens, append(content, "\nusers: [{name: '*@example.com', repos: [open], rate: 0.0001}]"...), 0o600))
	url := newStore(t, twoRepos).listen(t, Front{
		Tokens: tokens, TLSCert: pair, TLSKey: pair, UserHeader: "X-User", TrustedProxies: []string{"127.0.0.1"},
	}).URL()

	secure, err := client.New(client.Config{Server: url, Token: "ci", CAFile: pair})
	check(t, err)
	defer secure.Close()
	// A query of this length is posted.
	long := &api.SearchRequest{Query: "shared OR " + strings.Repeat("x", 5000)}
	if page, err := secure.Search(t.Context(), long); err != nil || fmt.Sprint(page.Files[0].Repos) != "[vendor]" {
		t.Errorf("got %v, %v", page, err)
	}
	for _, c := range []struct{ user, want string }{
		{"one@example.com", `"repos":["open"]`}, {"one@example.com", "rate-limited"}, {"two@example.com", `"repos":["open"]`}, {"three", "forbidden"},
	} {
		if _, body := fetch(t, donor.Client(), url+"/api/v1/search?q=shared", http.Header{"X-User": {c.user}}); !strings.Contains(body, c.want) {
			t.Errorf("%s: got %s, want %s", c.user, body, c.want)
		}
	}
}

func TestSlowClientsAreDropped(t *testing.T) {
	t.Parallel()
	// The answer is far more than the kernel buffers for a connection.
	s := newStore(t, repos{"a": {"big.txt": strings.Repeat(strings.Repeat("tick ", 10)+"\n", 200_000)}})
	listener := s.listen(t, Front{}, func(l *Listener) {
		l.headerTimeout, l.requestTimeout, l.stallTimeout = time.Second, time.Second, time.Second
	})
	send := func(request string) net.Conn {
		conn, err := net.Dial("tcp", listener.Address())
		check(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		_, err = io.WriteString(conn, request)
		check(t, err)
		return conn
	}
	unread := send("GET /api/v1/search?q=tick&stream=true HTTP/1.1\r\nHost: localhost\r\n\r\n")
	for _, conn := range []net.Conn{
		send("GET /api/v1/repos HTTP/1.1\r\nHost: loc"),
		send("POST /api/v1/search HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"),
		send("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"),
	} {
		if answer, err := io.ReadAll(conn); err != nil || strings.Contains(string(answer), "200 OK") {
			t.Errorf("an unfinished request got %q, %v", answer, err)
		}
	}
	eventually(t, "the stream that nobody reads has ended", func() bool {
		response, err := http.Get(listener.URL() + "/metrics")
		if err != nil {
			return false // On a busy machine this client may be slow too.
		}
		defer response.Body.Close()
		metrics, _ := io.ReadAll(response.Body)
		return strings.Contains(string(metrics), `route="search_stream"`)
	})
	response, err := http.ReadResponse(bufio.NewReader(unread), nil)
	check(t, err)
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err == nil || strings.Contains(string(body), `"done"`) {
		t.Errorf("the stream ended as if whole, after %d bytes", len(body))
	}
}

func TestFilesAreInertAndComeOnlyFromTheIndex(t *testing.T) {
	const page, name = "<html><script>alert(1)</script>\xff", "a\"b\r\nX-Evil: 1.html"
	outside := filepath.Join(t.TempDir(), "outside.txt")
	check(t, os.WriteFile(outside, []byte("outside"), 0o600))
	router := newStore(t, repos{"a": {name: page}}).router(t, "")
	w := call(router, "", api.Prefix+"/file?"+arguments{"repo": "a", "path": name}.encode(), "")
	if header := w.Header(); w.Body.String() != page || header.Get("Content-Type") != "application/octet-stream" ||
		header.Get("X-Content-Type-Options") != "nosniff" || !strings.Contains(header.Get("Content-Security-Policy"), "sandbox") ||
		!strings.HasPrefix(header.Get("Content-Disposition"), "attachment") || strings.ContainsAny(header.Get("Content-Disposition"), "\r\n") {
		t.Errorf("got %v %q", header, w.Body)
	}
	for _, given := range []arguments{
		{"repo": "a", "path": outside}, {"repo": "a", "path": strings.Repeat("../", 20) + outside}, {"repo": "a", "path": "../catalog"},
		{"repo": filepath.Dir(outside), "path": "outside.txt"}, {"repo": "..", "path": "a"}, {"repo": "a", "path": name + "\x00"},
	} {
		if w := call(router, "", api.Prefix+"/file?"+given.encode(), ""); w.Code != http.StatusNotFound {
			t.Errorf("%v: got %d %s", given, w.Code, w.Body)
		}
	}
}
