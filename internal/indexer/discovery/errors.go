package discovery

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/codehost"
)

var errNoAnswer = fmt.Errorf("no answer within %s", requestTimeout)

// A limitError says that the host is not to be asked until a time.
type limitError struct{ until time.Time }

func (e *limitError) Error() string {
	return "the host's rate limit is used up until " + e.until.UTC().Format(time.DateTime) + " UTC"
}

// A statusError is an answer with a status from 400 on.
type statusError struct {
	status  int
	message string
	// isJSON tells the API's own answer from the page of a proxy before it.
	isJSON bool
}

// newStatusError keeps only the message of a JSON answer. Any other answer is a page for browsers.
func newStatusError(response *http.Response, body []byte, token string) *statusError {
	var answer struct {
		Message     string `json:"message"`
		Description string `json:"error_description"`
	}
	_ = json.Unmarshal(body, &answer)
	return &statusError{
		status: response.StatusCode, message: withoutToken(cmp.Or(answer.Message, answer.Description), token),
		isJSON: json.Valid(body),
	}
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("the host answers %d %s", e.status, http.StatusText(e.status))
	if e.message != "" {
		text += fmt.Sprintf(": %.300q", e.message)
	}
	return text
}

// isGone reports whether the host says that a repository does not exist, or is blocked.
func isGone(err error) bool {
	failed, ok := errors.AsType[*statusError](err)
	return ok && failed.isJSON && (failed.status == http.StatusNotFound || failed.status == http.StatusGone ||
		failed.status == http.StatusUnavailableForLegalReasons)
}

func withoutToken(text, token string) string {
	if token == "" {
		return text
	}
	return strings.ReplaceAll(text, token, "***")
}

// explain adds what to do. It wraps no error, since that could still hold the token.
func (s *Session) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	text := err.Error()
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// The address of a page would make each failure's text another.
		text = strings.Replace(text, failed.Error(), failed.Err.Error(), 1)
	}
	if remedy := s.remedy(err); remedy != "" {
		text += " (" + remedy + ")"
	}
	return errors.New(withoutToken(text, s.token))
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func (s *Session) remedy(err error) string {
	if failed, ok := errors.AsType[*statusError](err); ok {
		return s.remedyForStatus(failed.status)
	}
	switch {
	case errors.Is(err, http.ErrSchemeMismatch):
		return "check the port; if the host has no TLS, write http:// in its URL"
	case is[*limitError](err) && s.token == "":
		return "a token_file raises the limit"
	case is[*limitError](err):
		return "the first sync after that goes on; if it happens often, raise --interval"
	case is[*tls.CertificateVerificationError](err):
		return "if the host's certificate is from your own authority, " +
			"name that one's PEM file in SSL_CERT_FILE, and in GIT_SSL_CAINFO for git"
	case is[*net.OpError](err), errors.Is(err, errNoAnswer), errors.Is(err, io.EOF):
		return "check the URL and the network; a proxy is named by https_proxy"
	case is[*json.SyntaxError](err), is[*json.UnmarshalTypeError](err):
		return "this is no answer of " + string(s.source.Kind) +
			"'s API; check the URL, the kind of host, and that no sign-in page is in front of it"
	}
	return ""
}

var neededRights = map[codehost.Kind]string{
	codehost.GitHub: "read access to Contents and Metadata, or the scope repo",
	codehost.GitLab: "the scopes read_api and read_repository",
	codehost.Gitea:  "the scopes read:organization and read:repository",
}

func (s *Session) remedyForStatus(status int) string {
	isRefusal := status == http.StatusUnauthorized || status == http.StatusForbidden
	switch {
	case isRefusal && s.token == "":
		return "give a token_file"
	case status == http.StatusUnauthorized:
		return "the token is wrong or has expired; put a new one in the token_file"
	case isRefusal:
		return "the token needs " + neededRights[s.source.Kind]
	case status == http.StatusNotFound && s.token == "":
		return "check the URL, the kind of host and the name, which for org cannot be a user's; " +
			"if it is private, give a token_file"
	case status == http.StatusNotFound:
		return "check the URL, the kind of host and the name, which for org cannot be a user's, " +
			"and that the token may see it"
	case status == http.StatusBadRequest && strings.HasPrefix(s.source.URL, "http:"):
		return "if the host uses TLS, write https:// in its URL"
	case status >= http.StatusInternalServerError:
		return "the next sync tries again"
	}
	return ""
}
