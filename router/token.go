package router

import "github.com/tine-search/tine/router/internal/access"

// IssueToken makes a token for some repos, and adds it to a token file if one is named.
// Entry is the text of a token file that holds only this token.
func IssueToken(file, name string, repos []string, rate float64) (secret, entry string, err error) {
	token := access.NewToken(name, repos, rate)
	standalone, err := token.AppendTo(nil)
	if err == nil && file != "" {
		err = token.AddTo(file)
	}
	return token.Secret, string(standalone), err
}
