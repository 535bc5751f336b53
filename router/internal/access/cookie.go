package access

import (
	"net/http"
	"net/url"
	"time"
)

const (
	cookieName = "tine_token"
	cookieTTL  = 30 * 24 * time.Hour
)

// SignIn checks a token and keeps it in a cookie, which any router honours until the token is revoked.
func (g *Guard) SignIn(w http.ResponseWriter, r *http.Request, secret string) error {
	if _, err := g.byToken(secret); err != nil {
		return err
	}
	setCookie(w, r, url.QueryEscape(secret), int(cookieTTL.Seconds()))
	return nil
}

// SignOut removes the cookie, and has the browser drop whatever else it holds of this site.
func (g *Guard) SignOut(w http.ResponseWriter, r *http.Request) {
	setCookie(w, r, "", -1)
	// "cookies" would also take those of every other site under the same domain.
	w.Header().Set("Clear-Site-Data", `"cache", "storage"`)
}

// HasSignedIn reports whether a request has the cookie, even if its token is no longer valid.
func HasSignedIn(r *http.Request) bool {
	_, found := cookieToken(r)
	return found
}

// CacheControl returns that header for the answer to an authenticated request. A browser shows what it has stored
// without asking again when the reader goes back, even after signing out, so it may store nothing private.
func CacheControl(r *http.Request) string {
	if caller := CallerOf(r.Context()); caller != nil && !caller.isBearer {
		return "no-store"
	}
	return "private, no-cache"
}

func setCookie(w http.ResponseWriter, r *http.Request, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: value, Path: "/", MaxAge: maxAge, HttpOnly: true,
		Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
		// Lax lets a link from another site open signed in.
		SameSite: http.SameSiteLaxMode,
	})
}

func cookieToken(r *http.Request) (secret string, found bool) {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return "", false
	}
	secret, err = url.QueryUnescape(cookie.Value)
	return secret, err == nil
}
