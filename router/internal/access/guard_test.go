package access

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/testseed"
)

const twoTokens = `
tokens:
  - {name: ci, sha256: <one>, repos: ["llvm-*"]}
  - {name: admin, sha256: <two>, repos: ["*"]}
  - {name: blank, sha256: <>, repos: ["*"]}
users:
  - {name: "*@vendor.example", repos: [vendor], rate: 1}
  - {name: "*.example", repos: [llvm-14]}
`

func newGuard(t *testing.T, config Config, content string) (*Guard, *bytes.Buffer) {
	t.Helper()
	var log bytes.Buffer
	config.TokenFile = filepath.Join(t.TempDir(), "tokens.yaml")
	config.Logger = slog.New(slog.NewTextHandler(&log, nil))
	rewrite(t, config.TokenFile, content)
	guard, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return guard, &log
}

func rewrite(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, hashed(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func request(peer string, headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.RemoteAddr = peer
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Add(name, value)
	}
	return r
}

// outcome is the problem of the error, if any, and then the repos that the context sees.
func outcome(ctx context.Context, err error) string {
	var words []string
	if authErr, ok := errors.AsType[*api.Error](err); ok {
		words = append(words, string(authErr.Problem))
	}
	for _, repo := range []string{"llvm-14", "llvm-15", "vendor"} {
		if scope := api.ScopeOf(ctx); scope == nil || scope(repo) {
			words = append(words, repo)
		}
	}
	return strings.Join(words, " ")
}

func TestAuthenticate(t *testing.T) {
	const proxy, untrusted = "192.0.2.7:1", "198.51.100.7:1"
	proxies := []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}
	guard, _ := newGuard(t, Config{UserHeader: "X-User", TrustedProxies: proxies}, twoTokens)
	for _, c := range []struct {
		request *http.Request
		want    string
	}{
		{request(untrusted), "unauthorized"},
		{request(untrusted, "Authorization: Bearer one"), "llvm-14 llvm-15"},
		{request(untrusted, "Authorization: bearer  two "), "llvm-14 llvm-15 vendor"},
		{request(untrusted, "Authorization: Bearer three"), "unauthorized"},
		{request(untrusted, "Authorization: Bearer "), "unauthorized"},
		{request(untrusted, "Authorization: Bearer "+string(hashed("<one>"))), "unauthorized"},
		{request(untrusted, "Cookie: tine_token=one"), "llvm-14 llvm-15"},
		{request(untrusted, "Cookie: tine_token=two", "Authorization: Bearer three"), "unauthorized"},
		{request(proxy, "X-User: a@vendor.example"), "vendor"},
		{request("[::ffff:192.0.2.7]:1", "X-User: b@other.example"), "llvm-14"},
		{request(proxy, "X-User: nobody"), "forbidden"},
		{request(proxy, "X-User: c@vendor.example", "X-User: b@other.example"), "unauthorized"},
		{request(proxy, "X-User: b@other.example, c@vendor.example"), "unauthorized"},
		{request(proxy, "X-User: d@vendor.example", "Authorization: Bearer one"), "llvm-14 llvm-15"},
		{request(untrusted, "X-User: e@vendor.example", "X-Forwarded-For: 192.0.2.7"), "unauthorized"},
	} {
		if got := outcome(guard.Authenticate(c.request)); got != c.want {
			t.Errorf("%s %v: got %q, want %q", c.request.RemoteAddr, c.request.Header, got, c.want)
		}
	}
}

func TestEachTokenHasItsOwnRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		guard, _ := newGuard(t, Config{Rate: 2}, twoTokens)
		admitted := func(secret string) (count int) {
			for range 10 {
				if got := outcome(guard.Authenticate(request("", "Authorization: Bearer "+secret))); got != "rate-limited" {
					count++
				}
			}
			return count
		}
		one := admitted("one")
		two := admitted("two")
		if one != 2 || two != 2 {
			t.Errorf("admitted %d and %d at once, want 2 each", one, two)
		}
		rewrite(t, guard.config.TokenFile, twoTokens+"# touched\n")
		guard.Reload()
		time.Sleep(time.Second / 2)
		if got := admitted("one"); got != 1 {
			t.Errorf("admitted %d half a second and a reload later, want 1", got)
		}
	})
}

func TestReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		guard, log := newGuard(t, Config{}, twoTokens)
		go guard.Watch(t.Context())
		admit := func(secret string) (context.Context, error) {
			return guard.Authenticate(request("", "Authorization: Bearer "+secret))
		}
		one, _ := admit("one")
		two, _ := admit("two")
		step := func(name, wantOne string, wantStale bool) {
			t.Helper()
			time.Sleep(2 * time.Second)
			synctest.Wait()
			if got := outcome(admit("one")); got != wantOne || guard.Stale() != wantStale {
				t.Errorf("%s: got %q, stale %v", name, got, guard.Stale())
			}
		}

		rewrite(t, guard.config.TokenFile, twoTokens[:50])
		step("broken", "llvm-14 llvm-15", true)
		got := strings.Count(log.String(), "keeping the old tokens")
		if got != 1 || !strings.Contains(log.String(), "line ") {
			t.Errorf("a broken file was logged %d times: %s", got, log)
		}
		rewrite(t, guard.config.TokenFile, "")
		step("emptied by an editor", "llvm-14 llvm-15", true)
		if err := os.Remove(guard.config.TokenFile); err != nil {
			t.Fatal(err)
		}
		step("removed", "llvm-14 llvm-15", true)
		rewrite(t, guard.config.TokenFile, twoTokens)
		step("restored", "llvm-14 llvm-15", false)
		rewrite(t, guard.config.TokenFile, strings.Replace(twoTokens, "llvm-*", "llvm-15", 1))
		step("narrowed", "llvm-15", false)
		if !CallerOf(one).Revoked() || CallerOf(two).Revoked() {
			t.Error("only the caller whose entry changed should be revoked")
		}
		rewrite(t, guard.config.TokenFile, "tokens: []")
		step("revoked", "unauthorized", false)
	})
}

func TestSignIn(t *testing.T) {
	guard, _ := newGuard(t, Config{}, twoTokens)
	w := httptest.NewRecorder()
	if guard.SignIn(w, request(""), "three") == nil || len(w.Header()) > 0 {
		t.Fatal("an unknown token was signed in")
	}
	if err := guard.SignIn(w, request("", "X-Forwarded-Proto: https"), "one\n"); err != nil {
		t.Fatal(err)
	}
	cookie, err := http.ParseSetCookie(w.Header().Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode {
		t.Fatalf("got %v, %v", cookie, err)
	}
	if got := outcome(guard.Authenticate(request("", "Cookie: "+cookie.Name+"="+cookie.Value))); got != "llvm-14 llvm-15" {
		t.Errorf("the cookie gave %q", got)
	}
}

func TestCheckHost(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost:7700": true, "LOCALHOST.": true, "tine.localhost": true, "127.0.0.1:7700": true,
		"[::1]:7700": true, "Tine.Example:443": true,
		"": false, "other.example:7700": false, "localhost.other.example": false,
		"127.0.0.1.other.example": false, "192.0.2.1": false,
	} {
		if got := CheckHost(host, []string{"", " tine.example:8080"}) == nil; got != want {
			t.Errorf("%q: allowed is %v", host, got)
		}
	}
}

func TestPatternsMatchAsExpressionsWould(t *testing.T) {
	testseed.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[ab/é*?]{0,6}`).Draw(t, "pattern")
		name := rapid.StringMatching(`[ab/é*]{0,6}`).Draw(t, "name")
		expression := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(pattern) + "$")
		if got := globMatch(pattern, name); got != expression.MatchString(name) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestTheServersOwnAddressIsAHost(t *testing.T) {
	local := &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 7700}
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, local)
	for host, want := range map[string]bool{"192.0.2.1:7700": true, "router": true, "other.example": false} {
		request := (&http.Request{Host: host}).WithContext(ctx)
		if got := CheckRequestHost(request, []string{"router"}) == nil; got != want {
			t.Errorf("%q: allowed is %v", host, got)
		}
	}
}
