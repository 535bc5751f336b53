package querycmd

import (
	"context"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

// completionTimeout limits how long the shell waits for completions.
const completionTimeout = 3 * time.Second

// A Completion returns candidates for a prefix. No space is added after one that ends in a colon or a slash.
type Completion func(ctx context.Context, server *Conn, prefix string) []string

// Complete runs a Completion against the command's server or store. On any error it offers nothing.
func (r *Runner) Complete(complete Completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp
		// Cobra runs no hooks of the command that it completes.
		if envflag.Apply(cmd.Flags()) != nil || r.opts.StartLog(io.Discard) != nil {
			return nil, directive
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		server, err := r.Connect(ctx)
		if err != nil {
			return nil, directive
		}
		defer server.Close()
		words := slices.DeleteFunc(complete(ctx, server, prefix), func(word string) bool {
			return !strings.HasPrefix(word, prefix) || word != terminal.Safe(word) || strings.Contains(word, "\t")
		})
		isPartial := func(word string) bool { return strings.HasSuffix(word, ":") || strings.HasSuffix(word, "/") }
		if slices.ContainsFunc(words, isPartial) {
			directive |= cobra.ShellCompDirectiveNoSpace
		}
		return slices.Compact(words), directive
	}
}

// CompleteArgs is like Complete, with one Completion for each positional argument.
func (r *Runner) CompleteArgs(completions ...Completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(completions) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return r.Complete(completions[len(args)])(cmd, args, prefix)
	}
}

// CompleteRepos completes the name of a repo.
func CompleteRepos(ctx context.Context, server *Conn, _ string) (names []string) {
	if repos, err := server.Repos(ctx, &api.ReposRequest{}); err == nil {
		for _, repo := range repos.Repos {
			names = append(names, repo.Name)
		}
	}
	return names
}

var qualifiedEnd = regexp.MustCompile(`(?:\w+::)*[^:]*$`)

// CompleteSymbols completes the last part of a name, and keeps its qualifier as typed.
func CompleteSymbols(ctx context.Context, server *Conn, prefix string) (names []string) {
	start := strings.LastIndexByte(prefix, ':') + 1
	request := &api.SuggestRequest{Prefix: qualifiedEnd.FindString(prefix), Limit: 100, Partial: true}
	if suggestions, err := server.Suggest(ctx, request); err == nil {
		for _, suggestion := range suggestions.Names {
			names = append(names, prefix[:start]+suggestion.Name)
		}
	}
	return names
}

// CompleteFiles completes REPO:PATH, one directory at a time.
func CompleteFiles(ctx context.Context, server *Conn, prefix string) (files []string) {
	repo, partial, hasRepo := strings.Cut(prefix, ":")
	if !hasRepo {
		return addAffixes("", CompleteRepos(ctx, server, ""), ":")
	}
	directory, _ := path.Split(partial)
	request := &api.TreeRequest{Repo: repo, Path: strings.TrimSuffix(directory, "/")}
	if tree, err := server.Tree(ctx, request); err == nil {
		for _, entry := range tree.Entries {
			if entry.Type == api.TypeDirectory {
				entry.Name += "/"
			}
			files = append(files, repo+":"+directory+entry.Name)
		}
	}
	return files
}

// CompleteQuery completes one word of a query.
func CompleteQuery(ctx context.Context, server *Conn, prefix string) []string {
	switch key, value, _ := strings.Cut(prefix, ":"); key {
	case prefix:
		keys := []string{"case:", "def:", "in:", "is:", "lang:", "notin:", "path:", "ref:", "repo:", "word:"}
		return append(keys, CompleteSymbols(ctx, server, prefix)...)
	case "repo", "notin":
		return addAffixes(key+":", CompleteRepos(ctx, server, value), "")
	case "case", "word", "in", "is":
		return []string{
			"case:yes", "case:no", "word:yes", "in:code", "in:comment", "in:string", "is:generated", "is:test",
		}
	case "path", "file", "lang":
		return nil
	}
	return CompleteSymbols(ctx, server, prefix)
}

func addAffixes(before string, words []string, after string) []string {
	for i, word := range words {
		words[i] = before + word + after
	}
	return words
}
