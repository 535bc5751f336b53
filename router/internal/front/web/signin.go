package web

import (
	"net/http"
	"strings"
	"unicode"

	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

type signInPage struct {
	Next  string
	Error string
}

func (s *server) signInForm(r *pageRequest) error {
	next := localURL(r.params.Get("next"))
	if access.AuthError(r.Context()) == nil {
		return r.redirect(next)
	}
	r.layout.Title = "Sign in"
	r.layout.SignedOut = true
	return render(r, "signin", signInPage{Next: next})
}

func (s *server) signIn(r *pageRequest) error {
	r.Body = http.MaxBytesReader(r.w, r.Body, httpapi.MaxBody)
	next := localURL(r.PostFormValue("next"))
	if !s.guard.Enabled() {
		return r.redirect(next)
	}
	if err := s.guard.SignIn(r.w, r.Request, r.PostFormValue("token")); err != nil {
		r.layout.Title = "Sign in"
		r.layout.SignedOut = true
		authErr := httpapi.Record(r.Context(), nil, err)
		return renderWithStatus(r, http.StatusUnauthorized, "signin", signInPage{Next: next, Error: authErr.Error()})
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
