package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
	"github.com/tine-search/tine/internal/lsp/retry"
)

const maxListedForks = 12

// forks sorts the other repos by their version of a definition.
type forks struct{ same, different, absent []string }

// describeForks adds to a hover which other repos have another version of a definition.
func (r *request) describeForks(ctx context.Context, d *declaration, text *markup) {
	isInFunction := !isFunction(d.Kind) && d.file.functionAt(d.name.Start) != nil
	if d.isLocal || isInFunction || d.Kind == symbol.Namespace.String() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, r.config.CompareTimeout)
	defer cancel()
	others, err := r.compareForks(ctx, d)
	switch {
	case ctx.Err() != nil:
		text.paragraph("The forks were not compared in time.")
	case err != nil:
		text.paragraph("The forks were not compared: " + text.plain(err.Error()) + ".")
	case len(others.different) > 0:
		text.paragraph("Differs in " + listForks(others.different, text) + ".")
	case len(others.same) > 0:
		text.paragraph("The same in every fork that has it.")
	}
	if len(others.absent) > 0 {
		text.paragraph("Not in " + listForks(others.absent, text) + ".")
	}
}

func (r *request) compareForks(ctx context.Context, d *declaration) (others forks, _ error) {
	// The file may only have been taken as unchanged.
	indexed, err := r.fetch(ctx, d.Raw())
	if indexed == nil {
		return others, err
	}
	own := indexed.Slice(document.Span{
		Start: indexed.LineSpan(cmp.Or(d.FirstLine, d.Line) - 1).Start,
		End:   indexed.LineSpan(max(d.LastLine, d.Line) - 1).End,
	})
	comparison, err := retry.Call(ctx, r.client.CompareWhole, &api.CompareRequest{At: r.at, Symbol: "::" + d.Name})
	if err != nil {
		return others, err
	}
	// A variant joins all the definitions of the name, so one that has this text among them has the same one.
	hasOwn := func(v api.Variant) bool { return strings.Contains(wholeLines(v.Text), wholeLines(own)) }
	isOwn := func(v api.Variant) bool { return slices.Contains(v.Repos, r.checkout.Repo) && hasOwn(v) }
	// Some symbols are not found by their names, such as what a test defines if other code has the name too.
	if !slices.ContainsFunc(comparison.Variants, isOwn) {
		return others, nil
	}
	for _, v := range comparison.Variants {
		repos := slices.DeleteFunc(v.Repos, func(repo string) bool { return repo == r.checkout.Repo })
		if hasOwn(v) {
			others.same = append(others.same, repos...)
		} else {
			others.different = append(others.different, repos...)
		}
	}
	others.absent, err = r.onlyForks(ctx, comparison.Absent)
	return others, err
}

// onlyForks keeps the repos that have over a quarter of this one's paths. An organisation has many other projects.
func (r *request) onlyForks(ctx context.Context, repos []string) ([]string, error) {
	if len(repos) == 0 {
		return nil, nil
	}
	bases, err := retry.Call(ctx, r.client.Base, &api.BaseRequest{At: r.at, Repo: r.checkout.Repo})
	if err != nil {
		return nil, err
	}
	isFork := map[string]bool{}
	for _, other := range bases.Repos {
		shared := other.SameFiles + other.ChangedFiles
		isFork[other.Repo] = 4*shared > shared+other.AddedFiles
	}
	return slices.DeleteFunc(repos, func(repo string) bool { return !isFork[repo] }), nil
}

// wholeLines puts a line end before and after a text, and makes it valid UTF-8 with LF, as a variant's is in JSON.
func wholeLines(text string) string {
	return "\n" + strings.TrimSuffix(strings.ReplaceAll(string([]rune(text)), "\r\n", "\n"), "\n") + "\n"
}

func listForks(repos []string, text *markup) string {
	slices.SortFunc(repos, symbolview.CompareRepos)
	var names []string
	for _, repo := range repos[:min(len(repos), maxListedForks)] {
		names = append(names, text.code(repo))
	}
	if len(repos) > maxListedForks {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(repos)-maxListedForks)
	}
	return strings.Join(names, ", ")
}
