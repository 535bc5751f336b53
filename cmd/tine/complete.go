package main

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

// completionTime is as long as a shell may seem to hang.
const completionTime = 3 * time.Second

// A completion returns words that may start with what was typed. Those that end in a colon or a slash go on.
type completion func(ctx context.Context, server *remote, typed string) []string

// completer asks the server or the store that the command itself would. A failure offers nothing.
func (a *asking) completer(complete completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp
		// Cobra runs no hooks of the command that it completes.
		if readEnvironment(cmd.Flags()) != nil || a.shared.startLog(io.Discard) != nil {
			return nil, directive
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTime)
		defer cancel()
		server, err := a.connect(ctx)
		if err != nil {
			return nil, directive
		}
		defer server.Close()
		words := slices.DeleteFunc(complete(ctx, server, typed), func(word string) bool {
			return !strings.HasPrefix(word, typed) || word != terminal.Safe(word) || strings.Contains(word, "\t")
		})
		if slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, ":") || strings.HasSuffix(word, "/") }) {
			directive |= cobra.ShellCompDirectiveNoSpace
		}
		return slices.Compact(words), directive
	}
}

// positional completes each argument in its own way.
func (a *asking) positional(completions ...completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(completions) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completer(completions[len(args)])(cmd, args, typed)
	}
}

func completeRepos(ctx context.Context, server *remote, _ string) (names []string) {
	if repos, err := server.Repos(ctx, &api.ReposRequest{}); err == nil {
		for _, repo := range repos.Repos {
			names = append(names, repo.Name)
		}
	}
	return names
}

// completeSymbols completes the last part of a name, and keeps its qualifier as typed.
func completeSymbols(ctx context.Context, server *remote, typed string) (names []string) {
	start := strings.LastIndexByte(typed, ':') + 1
	if suggestions, err := server.Suggest(ctx, &api.SuggestRequest{Prefix: typed[start:], Limit: 100}); err == nil {
		for _, suggestion := range suggestions.Names {
			names = append(names, typed[:start]+suggestion.Name)
		}
	}
	return names
}

func completeFiles(ctx context.Context, server *remote, typed string) (files []string) {
	repo, partial, hasRepo := strings.Cut(typed, ":")
	if !hasRepo {
		return surround("", completeRepos(ctx, server, ""), ":")
	}
	directory, _ := path.Split(partial)
	if tree, err := server.Tree(ctx, &api.TreeRequest{Repo: repo, Path: strings.TrimSuffix(directory, "/")}); err == nil {
		for _, entry := range tree.Entries {
			if entry.Type == api.TypeDirectory {
				entry.Name += "/"
			}
			files = append(files, repo+":"+directory+entry.Name)
		}
	}
	return files
}

func completeQuery(ctx context.Context, server *remote, typed string) []string {
	switch key, value, _ := strings.Cut(typed, ":"); key {
	case typed:
		keys := []string{"case:", "def:", "in:", "is:", "lang:", "notin:", "path:", "ref:", "repo:", "word:"}
		return append(keys, completeSymbols(ctx, server, typed)...)
	case "repo", "notin":
		return surround(key+":", completeRepos(ctx, server, value), "")
	case "case", "word", "in", "is":
		return []string{"case:yes", "case:no", "word:yes", "in:code", "in:comment", "in:string", "is:generated", "is:test"}
	case "path", "file", "lang":
		return nil
	}
	return completeSymbols(ctx, server, typed)
}

func surround(before string, words []string, after string) []string {
	for i, word := range words {
		words[i] = before + word + after
	}
	return words
}
