// Package history answers log, blame and "which repos have this commit?" from the git repositories in the cache.
//
// An indexer records in a Registry where each repo's history is. A Service reads those records and runs git, and
// package graph adds what git lacks across forks. A router calls the Service in its own process, or through a Client.
//
// The router checks the caller's scope and names each repo with its indexed commit. The Service looks at no others.
package history

import (
	"context"

	"github.com/tine-search/tine/internal/api"
)

// A Backend is a Service in this process or another. Its errors are *api.Error, or the context's.
type Backend interface {
	Log(ctx context.Context, request *LogRequest) (*LogReply, error)
	Blame(ctx context.Context, request *BlameRequest) (*api.Blame, error)
	Commit(ctx context.Context, request *CommitRequest) (*CommitReply, error)
}

// A Repo is a repo at the commit that a generation has for it.
type Repo struct {
	Name   string `cbor:"Name"`
	Commit string `cbor:"Commit"`
}

// A File is a file as it was indexed. Git must have the same content.
type File struct {
	Path   string `cbor:"Path"`
	SHA256 string `cbor:"SHA256"`
	// From and To are lines. Zero stands for the start and the end.
	From int `cbor:"From"`
	To   int `cbor:"To"`
}

// A LogRequest asks for the commits that change a file, some of its lines, or a directory.
type LogRequest struct {
	Repo Repo `cbor:"Repo"`
	// File is nil for a directory. The root is the empty one.
	File      *File  `cbor:"File"`
	Directory string `cbor:"Directory"`
	Author    string `cbor:"Author"`
	Message   string `cbor:"Message"`
	NotIn     *Repo  `cbor:"NotIn"`
	// After is the hash of the previous page's last commit.
	After string `cbor:"After"`
	Limit int    `cbor:"Limit"`
}

// A LogReply is a page of commits.
type LogReply struct {
	Commits []api.Commit `cbor:"Commits"`
	More    bool         `cbor:"More"`
	Shallow bool         `cbor:"Shallow"`
}

// A BlameRequest asks for the commits of a file's lines.
type BlameRequest struct {
	Repo Repo  `cbor:"Repo"`
	File File  `cbor:"File"`
	Base *Repo `cbor:"Base"`
}

// A CommitRequest asks for a commit that one of some repos reaches, and for its status in each.
type CommitRequest struct {
	Commit string `cbor:"Commit"`
	Repos  []Repo `cbor:"Repos"`
	// MaxDiff bounds the bytes of git's diff that are read.
	MaxDiff int `cbor:"MaxDiff"`
	// DiffRepo names the repo whose paths the diff has, if it reaches the commit.
	DiffRepo string `cbor:"DiffRepo,omitempty"`
}

// A CommitReply leaves Repos, DiffBase64 and Coverage to the router.
type CommitReply struct {
	Details api.CommitDetails `cbor:"Details"`
	// Partial says that files of the repo are missing from the diff.
	Partial bool `cbor:"Partial"`
}

// HowToEnable ends each error about a repo without history.
const HowToEnable = "index it from git with 'tine index --history', or set 'history: true' in its sync file"

// NotKept is the error for a repo without history.
func NotKept(repo string) error {
	return api.Errorf(api.NotFound, "repo %s has no history; %s", repo, HowToEnable)
}
