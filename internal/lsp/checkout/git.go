package checkout

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/codehost"
)

// gitState is what a work tree says about its origin. Outside one, or without git, it is empty.
type gitState struct {
	// configured is the setting tine.repo.
	configured string
	head       string
	// branch is the name of the current branch on the remote that it tracks, or else its own.
	branch  string
	tracked string
	// remotes has the paths of each remote.
	remotes map[string][]remotePath
}

// runGit returns nothing if git fails, which means that there is no such setting, commit or branch.
func runGit(ctx context.Context, workTree string, arguments ...string) string {
	output, _ := exec.CommandContext(ctx, "git", append([]string{"-C", workTree}, arguments...)...).Output()
	return strings.TrimSpace(string(output))
}

// Fingerprint changes when a work tree moves to another branch or commit, or is told its repo. Find may then differ.
func Fingerprint(ctx context.Context, workTree string) string {
	if workTree == "" {
		return ""
	}
	return runGit(ctx, workTree, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD") + "\n" +
		runGit(ctx, workTree, "config", "tine.repo")
}

func readGit(ctx context.Context, workTree string) (state gitState) {
	if workTree == "" {
		return state
	}
	git := func(arguments ...string) string { return runGit(ctx, workTree, arguments...) }
	state.configured = git("config", "tine.repo")
	state.head = git("rev-parse", "--quiet", "--verify", "HEAD")
	if branch := git("branch", "--show-current"); branch != "" {
		state.tracked = git("config", "branch."+branch+".remote")
		state.branch = cmp.Or(strings.TrimPrefix(git("config", "branch."+branch+".merge"), "refs/heads/"), branch)
	}
	state.remotes = map[string][]remotePath{}
	for line := range strings.Lines(git("remote", "--verbose")) {
		name, rest, _ := strings.Cut(line, "\t")
		location, _, _ := strings.Cut(rest, " (")
		state.remotes[name] = append(state.remotes[name], parseRemote(location))
	}
	return state
}

// A remotePath is the path that the https, ssh and scp-like URLs of one repository share, such as llvm/llvm-project.
// It leaves out the host, since ssh often goes to another name or an alias.
type remotePath string

func parseRemote(location string) remotePath {
	local := strings.TrimSuffix(strings.TrimRight(location, "/"), ".git")
	return remotePath(strings.ToLower(strings.Trim(cmp.Or(codehost.ParseRemote(location).Path, local), "/")))
}

// isOf reports whether a repo may have been indexed from the remote, by its link or its name.
func (a remotePath) isOf(repo *api.Repo) bool {
	if a == "" {
		return false
	}
	if strings.HasPrefix(string(parseRemote(repo.Link))+"/", string(a)+"/") {
		return true
	}
	name, _, _ := strings.Cut(strings.ToLower(repo.Name), "@")
	// Forks share their last name, so alone it counts only if no link tells them apart.
	return strings.HasSuffix("/"+string(a), "/"+name) && (repo.Link == "" || strings.Contains(name, "/"))
}

func (g *gitState) hasRemote(name string, repo *api.Repo) bool {
	return slices.ContainsFunc(g.remotes[name], func(a remotePath) bool { return a.isOf(repo) })
}

// candidates returns the repos that git's best evidence points to, and names the evidence. There may be none.
func (g *gitState) candidates(repos []api.Repo) (names []string, evidence string) {
	isAtHead := func(repo *api.Repo) bool { return g.head != "" && repo.Revision == g.head }
	isBranch := func(repo *api.Repo) bool { return g.branch != "" && strings.HasSuffix(repo.Name, "@"+g.branch) }
	isTracked := func(repo *api.Repo) bool { return g.hasRemote(g.tracked, repo) }
	isRemote := func(repo *api.Repo) bool {
		for name := range g.remotes {
			if g.hasRemote(name, repo) {
				return true
			}
		}
		return false
	}
	for _, rule := range []struct {
		evidence string
		holds    func(*api.Repo) bool
	}{
		{"git remote and branch", func(repo *api.Repo) bool { return isTracked(repo) && isBranch(repo) }},
		{"git remote and commit", func(repo *api.Repo) bool { return isRemote(repo) && isAtHead(repo) }},
		{"commit", isAtHead},
		{"git remote", isTracked},
		{"git remote and branch", func(repo *api.Repo) bool { return isRemote(repo) && isBranch(repo) }},
		{"git remote", isRemote},
	} {
		for i := range repos {
			if rule.holds(&repos[i]) {
				names = append(names, repos[i].Name)
			}
		}
		if len(names) > 0 {
			return names, rule.evidence
		}
	}
	return nil, ""
}
