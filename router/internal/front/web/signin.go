package web

import (
	"net/http"
	"strings"
	"unicode"

	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

type signInPage struct {
	Next    string
	Refusal string
}

func (s *site) signInForm(v *visit) error {
	next := localURL(v.params.Get("next"))
	if access.AuthError(v.Context()) == nil {
		return v.redirect(next)
	}
	v.frame.Title = "Sign in"
	v.frame.Locked = true
	return show(v, "signin", signInPage{Next: next})
}

func (s *site) signIn(v *visit) error {
	v.Body = http.MaxBytesReader(v.w, v.Body, httpapi.MaxBody)
	next := localURL(v.PostFormValue("next"))
	if !s.guard.Enabled() {
		return v.redirect(next)
	}
	if err := s.guard.SignIn(v.w, v.Request, v.PostFormValue("token")); err != nil {
		v.frame.Title = "Sign in"
		v.frame.Locked = true
		refusal := httpapi.Record(v.Context(), nil, err)
		return showWithStatus(v, http.StatusUnauthorized, "signin", signInPage{Next: next, Refusal: refusal.Error()})
	}
	return v.redirect(next)
}

func (s *site) signOut(v *visit) error {
	s.guard.SignOut(v.w, v.Request)
	return v.redirect("/signin")
}

// localURL keeps a link to the sign-in page from leading on to another site.
// Browsers read a backslash as a slash, and drop tabs and line ends.
func localURL(next string) string {
	isOdd := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsFunc(next, isOdd) {
		return "/"
	}
	return next
}
