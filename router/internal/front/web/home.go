package web

import (
	"path"

	"github.com/tine-search/tine/internal/query"
)

type homePage struct {
	Repos repoTable
	// Guide has examples from the store. Tasks stand in for it if it is late, or if nothing is indexed.
	Guide part[guide]
	Tasks []task
}

// A guide shows a newcomer what there is to ask.
type guide struct {
	Tasks    []task
	Examples []example
}

// A task is a question that a page answers. URL is its form, and Example asks it about the store.
// Either is empty if the store has nothing to show there.
type task struct {
	Question, Answer, URL string
	Example               link
	// Patch, if set, is posted to the example's URL.
	Patch string
}

type example struct{ Query, Meaning string }

func (e example) URL() string { return urlWith("/", nil, "q", e.Query) }

func (s *server) home(r *pageRequest) error {
	if err := r.checkPart("guide"); err != nil {
		return err
	}
	repos, err := s.repos(r)
	if err != nil {
		return err
	}
	r.layout.Section = "home"
	draw := func(r *pageRequest) (*guide, error) { return s.guideTo(r, repos) }
	if r.part() != "" {
		drawn, err := draw(r)
		if err != nil {
			return err
		}
		return render(r, "guide-part", drawn)
	}
	content := homePage{Repos: newRepoTable(r, repos), Tasks: new(sample).tasks()}
	if len(r.forks) > 0 {
		content.Guide = startPart(r, "guide", "Show examples", draw)()
	}
	return render(r, "home", content)
}

// tasks gives each task an example, as far as the sample has what it needs.
func (s *sample) tasks() []task {
	exampleIf := func(isPossible bool, label, url string) link {
		if !isPossible {
			return link{}
		}
		return link{Label: label, URL: url}
	}
	name := path.Base(displayPath(s.path))
	move := moveForm{Repo: s.fork, Base: s.base, Onto: s.onto, Filter: "path:" + query.Quote(s.path)}
	canMove := s.onto != "" && s.isChanged
	moved := name + " of " + s.fork + " to " + s.onto
	compared := exampleIf(s.isChanged, name, urlWith("/compare", nil, "path", s.path))
	if s.base != "" && s.symbol.Name != "" {
		compared = link{Label: bareName(s.symbol.Name), URL: urlWith("/compare", nil, "symbol", s.symbol.Name)}
	}
	history := exampleIf(s.withHistory != "", "the commits of "+s.withHistory, logURL(s.withHistory, ""))
	return []task{{
		Question: "What does a fork change?", URL: "/forks",
		Answer:  "How far apart the forks are, and each one's changes by directory and by symbol.",
		Example: exampleIf(s.base != "", s.fork+" against "+s.base, urlWith("/fork", nil, "repo", s.fork, "base", s.base)),
	}, {
		Question: "How does a function differ?", URL: "/compare",
		Answer:  "Every fork's version of one definition or file, as diffs.",
		Example: compared,
	}, {
		Question: "Who has this patch?", URL: "/patch",
		Answer:  "Paste a diff or name a commit, and see which forks have it, even adapted.",
		Example: exampleIf(s.patch != "", "the change to "+name+" in "+s.fork, "/patch"), Patch: s.patch,
	}, {
		Question: "Why is this line here?", URL: history.URL,
		Answer:  "Log, blame and commits, beside every file of a fork that is indexed with --history, or synced with history: true.",
		Example: history,
	}, {
		Question: "What conflicts in a rebase?", URL: "/rebase",
		Answer:  "Which of a fork's changed files merge onto another release, and which do not.",
		Example: exampleIf(canMove, "moving "+moved, move.url("/rebase")),
	}, {
		Question: "What breaks in a port?", URL: "/port",
		Answer:  "What a fork's code uses that another release renames, changes or removes.",
		Example: exampleIf(canMove && s.isCxx, "porting "+moved, move.url("/port")),
	}, {
		Question: "What is in this record?", URL: "/record",
		Answer:  "A TableGen record's evaluated fields, and where forks disagree.",
		Example: exampleIf(s.record != "", s.record, recordURL(s.record, "")),
	}, {
		Question: "What printed this error?", URL: "/diagnostic",
		Answer:  "The diagnostic behind a message of clang's, and the code that emits it.",
		Example: exampleIf(s.message != "", s.message, diagnosticURL(s.message, "")),
	}}
}
