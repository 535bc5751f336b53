package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

// maxCommitDiff bounds the diff of /commit.
const maxCommitDiff = 4 << 20

// historyRepo names a visible repo to the history backend.
func (e *Engine) historyRepo(r *pinned.Request, name string) (*history.Repo, error) {
	repo, err := r.Repo(name)
	if err != nil {
		return nil, err
	}
	if repo.Revision == "" || e.History == nil {
		return nil, history.NotKept(name)
	}
	return &history.Repo{Name: name, Commit: repo.Revision}, nil
}

// Log lists the commits of a repo, a directory, a file or a definition.
func (e *Engine) Log(ctx context.Context, request *api.LogRequest) (*api.Log, error) {
	page := api.Paging{Limit: request.Limit}
	if err := paging.Normalize(&page); err != nil {
		return nil, err
	}
	hash := paging.HashQuery("log", request.Repo, request.Path, request.Symbol, strconv.Itoa(request.Line),
		strconv.Itoa(request.Column), request.Author, request.Message, request.NotIn)
	at, after, err := hash.Resume(request.At, request.Cursor)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, e.cluster, at, false)
	if err != nil {
		return nil, err
	}
	question := &history.LogRequest{Author: request.Author, Message: request.Message, Limit: page.Limit}
	if after != nil {
		question.After = after.Key.Path
	}
	answer := &api.Log{}
	if answer.Definition, err = e.pickLogged(ctx, r, request, question); err != nil {
		return nil, err
	}
	if request.NotIn != "" {
		if question.NotIn, err = e.historyRepo(r, request.NotIn); err != nil {
			return nil, err
		}
	}
	api.ReportProgress(ctx, "reading history", 0, 0)
	reply, err := e.History.Log(ctx, question)
	if err != nil {
		return nil, err
	}
	links := linksOf(r, question.Repo.Name)
	answer.Commits = make([]api.Commit, len(reply.Commits))
	for i, commit := range reply.Commits {
		answer.Commits[i] = describeCommit(commit, links)
	}
	answer.Shallow = reply.Shallow
	answer.Coverage = r.Coverage()
	if reply.More {
		answer.Next = hash.Cursor(r.Generation.Number, wire.Key{Path: reply.Commits[len(reply.Commits)-1].Commit})
	}
	return answer, nil
}

// describeCommit completes a commit of the history backend.
func describeCommit(commit api.Commit, links codehost.Links) api.Commit {
	// CBOR gives a time the zone of the process that decodes it.
	commit.Time = commit.Time.UTC()
	commit.HostURL = links.Commit(commit.Commit)
	return commit
}

// pickLogged fills in what a log is of, and returns the definition if it is of one.
func (e *Engine) pickLogged(
	ctx context.Context, r *pinned.Request, request *api.LogRequest, question *history.LogRequest,
) (definition *api.Symbol, err error) {
	name := request.Repo
	path := strings.Trim(request.Path, "/")
	if request.Symbol != "" || request.Line != 0 || request.Column != 0 {
		if definition, err = e.loggedDefinition(ctx, r, request); err != nil {
			return nil, err
		}
		if len(definition.Repos) == 1 {
			name = definition.Repos[0]
		}
		path = definition.Raw()
	}
	repo, err := e.historyRepo(r, name)
	if err != nil {
		return nil, err
	}
	question.Repo = *repo
	version, err := e.fileOrDirectory(ctx, r, name, path)
	if version == nil {
		question.Directory = path
		return nil, err
	}
	question.File = &history.File{Path: path, SHA256: version.SHA256}
	if definition != nil {
		question.File.From = cmp.Or(definition.FirstLine, definition.Line)
		question.File.To = max(definition.LastLine, definition.Line)
	}
	return definition, nil
}

// fileOrDirectory returns the file at a path, or nil if that is a directory.
func (e *Engine) fileOrDirectory(ctx context.Context, r *pinned.Request, repo, path string) (*api.Version, error) {
	if path == "" {
		return nil, nil
	}
	version, err := e.indexedFile(ctx, r, repo, path)
	if err != nil || version != nil {
		return version, err
	}
	if _, err = e.Tree(ctx, &api.TreeRequest{At: r.At(), Repo: repo, Path: path}); isNotFound(err) {
		err = api.Errorf(api.NotFound, "repo %s has no file or directory %q", repo, path)
	}
	return nil, err
}

func isNotFound(err error) bool {
	failure, ok := errors.AsType[*api.Error](err)
	return ok && failure.Problem == api.NotFound
}

func (e *Engine) loggedDefinition(
	ctx context.Context, r *pinned.Request, request *api.LogRequest,
) (*api.Symbol, error) {
	found, err := e.Definition(ctx, &api.DefinitionRequest{At: r.At(), Subject: api.Subject{
		Symbol: request.Symbol, Repo: request.Repo, Path: request.Path, Line: request.Line, Column: request.Column,
	}})
	if err != nil {
		return nil, err
	}
	if len(found.Symbols) == 0 {
		return nil, api.Errorf(api.NotFound, "nothing that is defined is named %.200q",
			cmp.Or(request.Symbol, request.Path+":"+strconv.Itoa(request.Line)))
	}
	if request.Repo == "" && slices.ContainsFunc(found.Symbols, func(s api.Symbol) bool {
		return len(s.Repos) != 1 || s.Repos[0] != found.Symbols[0].Repos[0]
	}) {
		_, err := r.Repo("")
		return nil, err
	}
	at := slices.IndexFunc(found.Symbols, func(s api.Symbol) bool { return s.Role == symbol.Definition.String() })
	return &found.Symbols[max(at, 0)], nil
}

// indexedFile returns nil if a repo has no file at a path.
func (e *Engine) indexedFile(ctx context.Context, r *pinned.Request, repo, path string) (*api.Version, error) {
	if err := r.SelectRepo(repo); err != nil {
		return nil, err
	}
	files, err := r.FilesAt(ctx, path)
	if len(files) == 0 {
		return nil, err
	}
	return &r.VersionsOf(files)[0], nil
}

// Blame says which commit last changed each line of a file.
func (e *Engine) Blame(ctx context.Context, request *api.BlameRequest) (*api.Blame, error) {
	if err := checkLineRange(request.From, request.To); err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, e.cluster, request.At, false)
	if err != nil {
		return nil, err
	}
	repo, err := e.historyRepo(r, request.Repo)
	if err != nil {
		return nil, err
	}
	question := &history.BlameRequest{Repo: *repo}
	if request.Base != "" {
		if question.Base, err = e.historyRepo(r, request.Base); err != nil {
			return nil, err
		}
	}
	switch version, err := e.indexedFile(ctx, r, request.Repo, request.Path); {
	case err != nil:
		return nil, err
	case version == nil:
		return nil, api.Errorf(api.NotFound, "repo %s has no file %q", request.Repo, request.Path)
	case version.Skipped != "":
		return nil, api.Errorf(api.NotFound, "%q in repo %s has no lines to blame: %s",
			request.Path, request.Repo, version.Skipped)
	default:
		question.File = history.File{Path: request.Path, SHA256: version.SHA256, From: request.From, To: request.To}
	}
	api.ReportProgress(ctx, "reading history", 0, 0)
	answer, err := e.History.Blame(ctx, question)
	if err != nil {
		return nil, err
	}
	links := linksOf(r, request.Repo)
	for hash, commit := range answer.Commits {
		answer.Commits[hash] = describeCommit(commit, links)
	}
	answer.Coverage = r.Coverage()
	return answer, nil
}

// Commit returns a commit that a visible repo reaches, and the selected repos that have it.
func (e *Engine) Commit(ctx context.Context, request *api.CommitRequest) (*api.CommitDetails, error) {
	r, err := pinned.Begin(ctx, e.cluster, request.At, false)
	if err != nil {
		return nil, err
	}
	filter, _, err := r.ParseFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	if _, ofFiles := query.DependsOn(filter.Filters); ofFiles || len(filter.NotIn) > 0 {
		return nil, api.Errorf(api.BadQuery, "a commit can only be filtered by repo:")
	}
	if request.Repo != "" {
		if _, err := r.Repo(request.Repo); err != nil {
			return nil, err
		}
	}
	reply, err := e.findCommit(ctx, r,
		history.CommitRequest{Commit: request.Commit, MaxDiff: maxCommitDiff, DiffRepo: request.Repo})
	if err != nil {
		return nil, err
	}
	answer := &reply.Details
	answer.Commit = describeCommit(answer.Commit, linksOf(r, answer.DiffRepo))
	if !utf8.ValidString(answer.Diff) {
		answer.DiffBase64 = []byte(answer.Diff)
	}
	selected := r.RepoNames(r.Selected)
	isUnselected := func(repo string) bool {
		_, found := slices.BinarySearch(selected, repo)
		return !found
	}
	answer.Statuses = slices.DeleteFunc(answer.Statuses, func(row api.CommitStatus) bool { return isUnselected(row.Repo) })
	answer.Repos = []string{}
	for _, row := range answer.Statuses {
		if row.Status == api.Present {
			answer.Repos = append(answer.Repos, row.Repo)
		}
	}
	for _, repo := range r.Visible {
		if repo.Revision == "" {
			answer.Unknown = append(answer.Unknown, repo.Name)
		}
	}
	answer.Unknown = slices.DeleteFunc(slices.Sorted(slices.Values(answer.Unknown)), isUnselected)
	answer.Coverage = r.Coverage()
	return answer, nil
}

// findCommit asks about every visible repo, since one that is not selected may be the only one with the commit.
func (e *Engine) findCommit(
	ctx context.Context, r *pinned.Request, question history.CommitRequest,
) (*history.CommitReply, error) {
	question.Commit = strings.TrimSpace(question.Commit)
	if err := history.CheckCommit(question.Commit); err != nil {
		return nil, err
	}
	for _, repo := range r.Visible {
		if repo.Revision != "" {
			question.Repos = append(question.Repos, history.Repo{Name: repo.Name, Commit: repo.Revision})
		}
	}
	if len(question.Repos) == 0 || e.History == nil {
		return nil, api.Errorf(api.NotFound, "no repo has history; %s", history.HowToEnable)
	}
	api.ReportProgress(ctx, "reading history", 0, 0)
	return e.History.Commit(ctx, &question)
}
