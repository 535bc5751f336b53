package router

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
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
	"testing/synctest"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/tlstest"
)

func TestListenRefusesUnsafeOrBrokenSettings(t *testing.T) {
	busy := httptest.NewServer(nil)
	defer busy.Close()
	tokens := writeTokens(t, t.TempDir(), nil)
	// The port is taken, so nothing opens even if a refusal fails.
	port := fmt.Sprint(busy.Listener.Addr().(*net.TCPAddr).Port)
	for want, front := range map[string]Front{
		`--listen "0.0.0.0:` + port + `" is open`:  {Listen: "0.0.0.0:" + port},
		`--listen ":` + port + `" is open`:         {Listen: ":" + port},
		`--metrics-listen ":` + port + `" is open`: {MetricsListen: ":" + port},
		"takes HOST:PORT":                          {Listen: "7700"},
		"address already in use":                   {Listen: busy.Listener.Addr().String()},
		"exclude each other":                       {Tokens: tokens, Anonymous: true},
		"no such file":                             {Tokens: tokens + ".missing"},
		"--tls-cert and --tls-key":                 {TLSCert: tokens},
		"PEM":                                      {TLSCert: tokens, TLSKey: tokens},
		"--user-header and --trusted-proxy":        {Tokens: tokens, UserHeader: "X-User"},
		"--rate is for each token":                 {Rate: 1},
		"cannot be negative":                       {PageTimeout: -1},

		"--user-header needs --tokens": {UserHeader: "X-User", TrustedProxies: []string{"127.0.0.1"}},
		"neither an IP address":        {Tokens: tokens, UserHeader: "X-User", TrustedProxies: []string{"proxy"}},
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
	front := Front{MetricsListen: "127.0.0.1:0", AllowedHosts: []string{"tine.example"}}
	listener := newStore(t, twoRepos).listen(t, front)
	metrics := "http://" + listener.MetricsAddress()
	for _, url := range []string{
		listener.URL() + "/api/v1/repos", listener.URL() + "/readyz", metrics + "/metrics", metrics + "/debug/pprof/",
	} {
		for host, want := range map[string]int{"": 200, "localhost:1": 200, "tine.example": 200, "other.example": 403} {
			if status, body := fetch(t, http.DefaultClient, url, http.Header{"Host": {host}}); status != want {
				t.Errorf("%s as %q: got %d %s", url, host, status, body)
			}
		}
	}
	status, _ := fetch(t, http.DefaultClient, listener.URL()+"/metrics", http.Header{})
	if status != http.StatusNotFound {
		t.Errorf("metrics are still on the main listener: %d", status)
	}
}

func TestTokenFileIsReloaded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		tokens := writeTokens(t, dir, map[string]string{"kept": "open", "revoked": "open"})
		browser := &http.Client{Transport: newStore(t, twoRepos).listenOnPipes(t, Front{Tokens: tokens}).transport()}
		wantAfterReload := func(stale string, statuses map[string]int) {
			t.Helper()
			time.Sleep(time.Second)
			synctest.Wait()
			_, metrics := fetch(t, browser, "http://127.0.0.1/metrics", http.Header{})
			if !strings.Contains(metrics, "\ntine_token_file_stale "+stale) {
				t.Errorf("tine_token_file_stale is not %s", stale)
			}
			for token, want := range statuses {
				header := http.Header{"Authorization": {"Bearer " + token}}
				if got, _ := fetch(t, browser, "http://127.0.0.1/api/v1/repos", header); got != want {
					t.Errorf("%s: got %d, want %d", token, got, want)
				}
			}
		}
		check(t, os.WriteFile(tokens, []byte("tokens: [{name"), 0o600))
		wantAfterReload("1", map[string]int{"kept": 200, "revoked": 200})
		writeTokens(t, dir, map[string]string{"kept": "open"})
		wantAfterReload("0", map[string]int{"kept": 200, "revoked": 401})
	})
}

func TestTLSProxyUsersAndRates(t *testing.T) {
	dir := t.TempDir()
	certFile := filepath.Join(dir, "tine.crt")
	keyFile := filepath.Join(dir, "tine.key")
	trusted := x509.NewCertPool()
	trusted.AddCert(tlstest.Write(t, certFile, keyFile))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, ForceAttemptHTTP2: true}
	proxy := &http.Client{Transport: transport}
	defer proxy.CloseIdleConnections()
	tokens := writeTokens(t, dir, map[string]string{"ci": "vendor"})
	content, err := os.ReadFile(tokens)
	check(t, err)
	content = append(content, "\nusers: [{name: '*@example.com', repos: [open], rate: 0.0001}]"...)
	check(t, os.WriteFile(tokens, content, 0o600))
	url := newStore(t, twoRepos).listen(t, Front{
		Tokens: tokens, TLSCert: certFile, TLSKey: keyFile, UserHeader: "X-User", TrustedProxies: []string{"127.0.0.1"},
	}).URL()

	tlsClient, err := client.New(client.Config{Server: url, Token: "ci", CAFile: certFile})
	check(t, err)
	defer tlsClient.Close()
	// A query of this length is posted.
	long := &api.SearchRequest{Query: "shared OR " + strings.Repeat("x", 5000)}
	if page, err := tlsClient.Search(t.Context(), long); err != nil || fmt.Sprint(page.Files[0].Repos) != "[vendor]" {
		t.Errorf("got %v, %v", page, err)
	}
	for _, c := range []struct{ user, want string }{
		{"one@example.com", `"repos":["open"]`},
		{"one@example.com", "rate-limited"},
		{"two@example.com", `"repos":["open"]`},
		{"three", "forbidden"},
	} {
		_, body := fetch(t, proxy, url+"/api/v1/search?q=shared", http.Header{"X-User": {c.user}})
		if !strings.Contains(body, c.want) {
			t.Errorf("%s: got %s, want %s", c.user, body, c.want)
		}
	}
}

func TestUnfinishedRequestsAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := newStore(t, twoRepos).listenOnPipes(t, Front{})
		for request, want := range map[string]time.Duration{
			"GET /api/v1/repos HTTP/1.1\r\nHost: loc":                                        10 * time.Second,
			"POST /api/v1/search HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{": 30 * time.Second,
			"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{":           30 * time.Second,
		} {
			conn := server.dial()
			start := time.Now()
			check(t, conn.SetDeadline(start.Add(time.Hour)))
			_, err := io.WriteString(conn, request)
			check(t, err)
			response, err := io.ReadAll(conn)
			took := time.Since(start).Truncate(time.Second)
			if err != nil || took != want || strings.Contains(string(response), "200 OK") {
				t.Errorf("%q ended after %v with %q, %v", request, took, response, err)
			}
		}
	})
}

func TestOnlyAReaderThatStallsIsDropped(t *testing.T) {
	const size = 1 << 20
	const piece = 256 << 10
	synctest.Test(t, func(t *testing.T) {
		contents := repos{"a": {"big.txt": strings.Repeat("tick and tock..\n", size/16)}}
		server := newStore(t, contents).listenOnPipes(t, Front{})
		for pause, want := range map[time.Duration]error{29 * time.Second: nil, 31 * time.Second: io.ErrUnexpectedEOF} {
			reader := &http.Client{Transport: server.transport()}
			response, err := reader.Get("http://127.0.0.1/api/v1/file?repo=a&path=big.txt")
			check(t, err)
			for read := 0; read < size && err == nil; read += piece {
				time.Sleep(pause)
				_, err = io.CopyN(io.Discard, response.Body, piece)
			}
			if !errors.Is(err, want) {
				t.Errorf("with pauses of %v: got %v, want %v", pause, err, want)
			}
			check(t, response.Body.Close())
		}
	})
}

// A publicListener only claims an address beyond loopback.
type publicListener struct{ net.Listener }

func (publicListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestAllowHostAppliesBeyondLoopback(t *testing.T) {
	for _, hosts := range [][]string{nil, {"tine.example"}} {
		listener := newStore(t, twoRepos).listen(t, Front{Anonymous: true, AllowedHosts: hosts})
		if got := listener.checksHost(publicListener{}); got != (hosts != nil) {
			t.Errorf("with the hosts %q, checking is %t", hosts, got)
		}
	}
}
