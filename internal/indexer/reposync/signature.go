package reposync

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The headers by which a code host proves that it knows a secret.
const (
	githubSignature = "X-Hub-Signature-256"
	gitlabToken     = "X-Gitlab-Token"
	// standardSignature is that of the Standard Webhooks specification, which GitLab's signing tokens follow.
	standardSignature = "Webhook-Signature"
)

// maxEventAge is how far a signed timestamp may be from our clock, so that a recorded event cannot be replayed.
const maxEventAge = 5 * time.Minute

var (
	errUnauthorized = errors.New("X-Hub-Signature-256, webhook-signature or X-Gitlab-Token is missing or wrong")
	errStale        = errors.New("webhook-timestamp is over five minutes from this server's clock")
)

// secrets are those of all the hooks that call: GitLab makes a signing token for each.
type secrets [][]byte

func parseSecrets(text []byte) (all secrets) {
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if secret := bytes.TrimSpace(line); len(secret) > 0 {
			all = append(all, secret)
		}
	}
	return all
}

// mayAccept reports whether the body is worth reading.
func (s secrets) mayAccept(header http.Header) bool {
	return header.Get(githubSignature) != "" || header.Get(standardSignature) != "" || s.haveToken(header)
}

func (s secrets) haveToken(header http.Header) bool {
	// Hashing first keeps the comparison from leaking the secret's length.
	token := sha256.Sum256([]byte(header.Get(gitlabToken)))
	return slices.ContainsFunc(s, func(secret []byte) bool {
		wanted := sha256.Sum256(secret)
		return hmac.Equal(token[:], wanted[:])
	})
}

// verify accepts an event if any one of its proofs holds. A hook in GitLab can have both kinds of token.
func (s secrets) verify(header http.Header, body []byte) error {
	if s.haveToken(header) {
		return nil
	}
	for _, secret := range s {
		if hasGitHubSignature(header, body, secret) {
			return nil
		}
		if hasStandardSignature(header, body, secret) {
			seconds, err := strconv.ParseInt(header.Get("Webhook-Timestamp"), 10, 64)
			if err != nil || time.Since(time.Unix(seconds, 0)).Abs() > maxEventAge {
				return errStale
			}
			return nil
		}
	}
	return errUnauthorized
}

func sign(key []byte, prefix string, body []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(prefix))
	mac.Write(body)
	return mac.Sum(nil)
}

func hasGitHubSignature(header http.Header, body, secret []byte) bool {
	given, found := strings.CutPrefix(header.Get(githubSignature), "sha256=")
	return found && hmac.Equal([]byte(given), hex.AppendEncode(nil, sign(secret, "", body)))
}

func hasStandardSignature(header http.Header, body, secret []byte) bool {
	given := strings.Fields(strings.Join(header.Values(standardSignature), " "))
	encoded, isSigningToken := bytes.CutPrefix(secret, []byte("whsec_"))
	key, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if len(given) == 0 || !isSigningToken || err != nil || len(key) == 0 {
		return false
	}
	signed := sign(key, header.Get("Webhook-Id")+"."+header.Get("Webhook-Timestamp")+".", body)
	wanted := base64.StdEncoding.AppendEncode([]byte("v1,"), signed)
	return slices.ContainsFunc(given, func(signature string) bool { return hmac.Equal([]byte(signature), wanted) })
}
