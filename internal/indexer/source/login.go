package source

import (
	"encoding/base64"
	"net/url"
	"os/exec"
	"slices"
	"strings"
)

// A Login is what git gives one code host, in place of any credentials of its own. Without a password it gives none.
type Login struct{ User, Password string }

// The variables that hand a Login to git's credential helper. Other users can read arguments, but not these.
const (
	userVariable     = "TINE_GIT_USER"
	passwordVariable = "TINE_GIT_PASSWORD"
)

const loginHelper = `!f() { test "$1" != get || printf 'username=%s\npassword=%s\n' "$` + userVariable + `" "$` +
	passwordVariable + `"; }; f`

// UseLogin makes all later calls to an http or https URL use a login, and follow no redirect.
func (r *Repository) UseLogin(login *Login) { r.login = login }

// addLogin changes a command from gitCommand.
func (r *Repository) addLogin(command *exec.Cmd) *exec.Cmd {
	if r.login == nil {
		return command
	}
	// The empty helper turns off the user's own, which would store the password.
	settings := []string{"-c", "http.followRedirects=false", "-c", "credential.helper="}
	if address, err := url.Parse(r.location); err == nil && r.login.Password != "" {
		// If the user's configuration rewrites the URL to another host, this does not apply.
		settings = append(settings, "-c", "credential."+address.Scheme+"://"+address.Host+".helper="+loginHelper)
	}
	command.Args = slices.Insert(command.Args, 1, settings...)
	command.Env = append(command.Env,
		"GIT_ASKPASS=", userVariable+"="+r.login.User, passwordVariable+"="+r.login.Password)
	return command
}

// loginOf returns what addLogin has given a command, or nil.
func loginOf(command *exec.Cmd) (login *Login) {
	var user string
	for _, variable := range command.Env {
		switch name, value, _ := strings.Cut(variable, "="); name {
		case userVariable:
			user = value
		case passwordVariable:
			login = &Login{user, value}
		}
	}
	return login
}

// scrub removes the password from what a host has made git print.
func (l *Login) scrub(message string) string {
	if l == nil || l.Password == "" {
		return message
	}
	header := base64.StdEncoding.EncodeToString([]byte(l.User + ":" + l.Password))
	return strings.NewReplacer(l.Password, "***", header, "***").Replace(message)
}
