package reposync

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"
)

const (
	secret     = "between us"
	signingKey = "the thirty-two bytes of some key"
)

func post(syncer *Syncer, body string, headers ...string) int {
	request := httptest.NewRequest(http.MethodPost, "/webhook", strings.NewReader(body))
	response := httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	file := secret + "\r\n\r\nwhsec_" + base64.StdEncoding.EncodeToString([]byte(signingKey))
	syncer.Webhook([]byte(file)).ServeHTTP(response, request)
	return response.Code
}

func signed(event, body string) []string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return []string{"X-GitHub-Event", event, "X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil))}
}

// signedByGitLab returns the headers of a hook with a signing token. The first signature is of another key.
func signedByGitLab(key, body string, age time.Duration) []string {
	timestamp := fmt.Sprint(time.Now().Add(-age).Unix())
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte("id-1." + timestamp + "." + body))
	return []string{
		"X-Gitlab-Event", "Push Hook", "webhook-id", "id-1", "webhook-timestamp", timestamp,
		"webhook-signature", "v1,b3RoZXI= v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)),
	}
}

func TestWebhook(t *testing.T) {
	syncer := newFixture(t).configure(
		"{url: 'git@hub.invalid:Org/a.git'}", "{url: 'https://bot:token@lab.invalid/org/b/'}")
	const (
		github = `{"repository": {"clone_url": "https://hub.invalid/org/a.git"}}`
		gitlab = `{"project": {"git_ssh_url": "ssh://git@lab.invalid:2222/org/b.git"}}`
	)
	form := "payload=" + url.QueryEscape(github)
	huge := strings.Repeat(" ", maxPayload+1)
	for i, c := range []struct {
		body    string
		headers []string
		status  int
		synced  string
	}{
		{github, signed("push", github), 202, "a"},
		{form, signed("push", form), 202, "a"},
		{gitlab, []string{"X-Gitlab-Event", "Push Hook", "X-Gitlab-Token", secret}, 202, "b"},
		{gitlab, signedByGitLab(signingKey, gitlab, 0), 202, "b"},
		{gitlab, append(signedByGitLab(signingKey, gitlab, 0), "X-Gitlab-Token", "unknown"), 202, "b"},
		{gitlab, append(signedByGitLab("unknown", gitlab, 0), "X-Gitlab-Token", secret), 202, "b"},
		{gitlab, signedByGitLab("unknown", gitlab, 0), 401, ""},
		{gitlab, signedByGitLab("", gitlab, 0), 401, ""},
		{gitlab, signedByGitLab(signingKey, github, 0), 401, ""},
		{gitlab, signedByGitLab(signingKey, gitlab, time.Hour), 401, ""},
		{gitlab, signedByGitLab(signingKey, gitlab, -time.Hour), 401, ""},
		{"{}", signed("push", "{}"), 202, "ab"},
		{github, signed("ping", github), 200, ""},
		{github, nil, 401, ""},
		{github, signed("push", gitlab), 401, ""},
		{github, []string{"X-Hub-Signature-256", "sha256="}, 401, ""},
		{gitlab, []string{"X-Gitlab-Token", "between"}, 401, ""},
		{"{", signed("push", "{"), 400, ""},
		{huge, signed("push", huge), 413, ""},
	} {
		status := post(syncer, c.body, c.headers...)
		synced := ""
		for range len(syncer.events) {
			for _, e := range syncer.config.entriesAt((<-syncer.events).addresses, false) {
				synced += e.name
			}
		}
		if status != c.status || synced != c.synced {
			t.Errorf("case %d: status %d, and it syncs %q", i, status, synced)
		}
	}
}
