package web

import (
	"net/http"
	"strings"
	"unicode"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

type signInPage struct {
	Next  string
	Error string
}

func (s *server) signInForm(r *pageRequest) error {
	next := localURL(r.params.Get("next"))
	if !isProblem(access.AuthError(r.Context()), api.Unauthorized) {
		return r.redirect(next)
	}
	content := signInPage{Next: next}
	if access.HasSignedIn(r.Request) {
		content.Error = "The token that you signed in with has been revoked."
	}
	return renderSignIn(r, http.StatusOK, content)
}

func renderSignIn(r *pageRequest, status int, content signInPage) error {
	r.layout.Title = "Sign in"
	r.layout.SignedOut = true
	return renderWithStatus(r, status, "signin", content)
}

func (s *server) signIn(r *pageRequest) error {
	r.Body = http.MaxBytesReader(r.w, r.Body, httpapi.MaxBody)
	next := localURL(r.PostFormValue("next"))
	if !s.guard.Enabled() {
		return r.redirect(next)
	}
	if err := s.guard.SignIn(r.w, r.Request, r.PostFormValue("token")); err != nil {
		authErr := httpapi.Record(r.Context(), nil, err)
		return renderSignIn(r, http.StatusUnauthorized, signInPage{Next: next, Error: sentence(authErr.Error())})
	}
	return r.redirect(next)
}

func (s *server) signOut(r *pageRequest) error {
	s.guard.SignOut(r.w, r.Request)
	return r.redirect("/signin")
}

// localURL returns next if it is on this site, and otherwise "/", to prevent an open redirect.
// Browsers read a backslash as a slash, and drop tabs and line ends.
func localURL(next string) string {
	isUnsafe := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsFunc(next, isUnsafe) {
		return "/"
	}
	return next
}
