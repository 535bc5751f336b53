package client

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func stubClient(status int, contentType, body string) *Client {
	return InProcess(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
}

func TestAStreamWithoutItsLastLineHasFailed(t *testing.T) {
	const entry = `{"path":"a"}` + "\n"
	for body, want := range map[string]string{
		entry + `{"done":true}` + "\n": "<nil>",
		entry:                          "its last line is missing",
		entry + `{"path":"b`:           "its last line is missing",
		entry + `{"error":{"detail":"too slow"}}` + "\n": "too slow",
	} {
		entries := 0
		count := func([]byte) error { entries++; return nil }
		_, err := stubClient(200, "application/x-ndjson", body).Stream(t.Context(), "search", &api.SearchRequest{}, count)
		if entries != 1 || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %d entries and %v", body, entries, err)
		}
	}
}

func TestOtherServersAnswersAreNamed(t *testing.T) {
	for want, server := range map[string]*Client{
		"is it a Tine server?":        stubClient(200, "text/html", "<html>Sign in"),
		"502 Bad Gateway: no backend": stubClient(502, "text/plain", "no backend\n"),
		"is not understood":           stubClient(200, "application/json", "[]"),
	} {
		_, err := server.Repos(t.Context(), &api.ReposRequest{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAHandlerThatPanicsHasFailed(t *testing.T) {
	for _, written := range []string{"", `{"repos":[]}`} {
		server := InProcess(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if written != "" {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprint(w, written)
			}
			panic("out of range")
		}))
		_, err := server.Repos(t.Context(), &api.ReposRequest{})
		if err == nil || !strings.Contains(err.Error(), "out of range") {
			t.Errorf("after %q: got %v", written, err)
		}
	}
}

func TestAReaderThatStopsEndsTheHandler(t *testing.T) {
	ended := false
	stop := errors.New("enough")
	endless := InProcess(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/x-ndjson")
		for r.Context().Err() == nil {
			fmt.Fprintln(w, "{}")
		}
		ended = true
	}))
	_, err := endless.Stream(t.Context(), "search", &api.SearchRequest{}, func([]byte) error { return stop })
	if !errors.Is(err, stop) || !ended {
		t.Errorf("got %v, and the handler has ended: %v", err, ended)
	}
}

func TestRequests(t *testing.T) {
	var got string
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got = fmt.Sprintf("%s %s %s %s", r.Method, r.URL, r.Header.Get("Authorization"), body)
	}))
	defer server.Close()
	c, err := New(Config{Server: server.Listener.Addr().String() + "/tine/api/v1/", Token: "\ufeffsecret\r\n"})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	long := strings.Repeat("x", maxURLLen)
	const get = "GET /tine/api/v1/references?role=derived%2Coverride&stream=true&symbol="
	const post = `POST /tine/api/v1/references Bearer secret {"role":["derived","override"],"stream":true,"symbol":"`
	for symbol, want := range map[string]string{
		"a b":         get + "a+b Bearer secret ",
		long:          post + long + `"}`,
		long + "\xe9": get + long + "%E9 Bearer secret ",
	} {
		request := &api.ReferencesRequest{Subject: api.Subject{Symbol: symbol}, Roles: []string{"derived", "override"}}
		_, _ = c.Stream(t.Context(), "references", request, nil)
		if got != want {
			t.Errorf("got  %.200s\nwant %.200s", got, want)
		}
	}
}

func TestACertificateAsWindowsSavesItIsTrusted(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, "{}")
	}))
	defer server.Close()
	clean := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	file := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := New(Config{Server: server.URL, CAFile: file})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if _, err := c.Repos(t.Context(), &api.ReposRequest{}); err != nil {
		t.Error(err)
	}
}
