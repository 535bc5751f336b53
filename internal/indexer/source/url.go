package source

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var protocols = []string{"https", "http", "ssh", "git", "file"}

var (
	// helperForm is git's way to name a program that speaks for a remote, as in ext::sh.
	helperForm = regexp.MustCompile(`^[A-Za-z0-9+.-]*::`)
	scpForm    = regexp.MustCompile(`^[^/]+:`)
	userInText = regexp.MustCompile(`://[^/\s]*@`)
)

// IsURL reports whether git would take a location for a remote:
// scheme://host/path, or host:path if no such file exists.
func IsURL(location string) bool {
	if strings.Contains(location, "://") {
		return true
	}
	if !scpForm.MatchString(location) {
		return false
	}
	_, err := os.Lstat(location)
	return err != nil
}

// CheckURL refuses a remote that could be taken for an option, or that would run a program.
func CheckURL(location string) error {
	scheme, rest, hasScheme := strings.Cut(location, "://")
	if !hasScheme {
		rest = location
	}
	authority, _, _ := strings.Cut(rest, "/")
	switch {
	case strings.HasPrefix(location, "-"), strings.HasPrefix(rest, "-"), strings.Contains(authority, "@-"):
		return fmt.Errorf("URL %q looks like an option", Redact(location))
	case strings.ContainsFunc(location, unicode.IsControl):
		return fmt.Errorf("URL %q has a control character", Redact(location))
	case helperForm.MatchString(location), hasScheme && !slices.Contains(protocols, scheme):
		return fmt.Errorf("URL %q must use one of %s", Redact(location), strings.Join(protocols, ", "))
	}
	return nil
}

// Redact returns a location without the parts of a URL that may hold credentials.
func Redact(location string) string {
	public, _ := splitSecrets(location)
	return public
}

func splitSecrets(location string) (public string, secrets []string) {
	scheme, rest, hasScheme := strings.Cut(location, "://")
	if !hasScheme || scheme == "file" {
		return location, nil
	}
	// In a URL that does not parse, a password may hold a slash, so all up to the last @ must go.
	end := len(rest)
	if _, err := url.Parse(location); err == nil {
		end = strings.IndexByte(rest+"/", '/')
	}
	if at := strings.LastIndexByte(rest[:end], '@'); at >= 0 {
		user, password, hasPassword := strings.Cut(rest[:at], ":")
		rest = rest[at+1:]
		switch {
		case hasPassword:
			secrets = append(secrets, user+":"+password, password)
		case scheme == "ssh":
			rest = user + "@" + rest
		default:
			secrets = append(secrets, user) // Code hosts take a token as the user's name.
		}
	}
	rest, query, _ := strings.Cut(rest, "?")
	return scheme + "://" + rest, append(secrets, query)
}

// scrub removes from a message the credentials of a location, and those of any URL that git made of it.
func scrub(message, location string) string {
	_, secrets := splitSecrets(location)
	for _, secret := range secrets {
		decoded, _ := url.PathUnescape(secret)
		// Git cuts a password at a slash or an @, and quotes a piece as the host.
		pieces := strings.FieldsFunc(secret, func(r rune) bool { return r == '/' || r == '@' })
		for _, form := range append([]string{secret, decoded}, pieces...) {
			if form != "" {
				message = strings.ReplaceAll(message, form, "***")
			}
		}
	}
	return userInText.ReplaceAllString(message, "://")
}
