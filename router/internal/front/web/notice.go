package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

// A notice stands in place of an answer: it says what went wrong or that nothing was found, why, and what to try next.
type notice struct {
	// Title is the kind of an error. An empty result has none.
	Title       string
	Text, Cause string
	Steps       []link
	// Forks ask the same of one fork, and ForksLabel says why.
	Forks      forkList
	ForksLabel string
	RequestID  string
}

var clusterStep = link{Label: "See the cluster", URL: "/cluster"}

// forkParameters are those that name a repo.
var forkParameters = []string{"repo", "base", "onto", "near", "notin"}

// urlWith returns the URL of the request's whole page, with some parameters changed.
func (r *pageRequest) urlWith(pairs ...string) string {
	return urlWith(r.URL.EscapedPath(), r.params, append([]string{"part", ""}, pairs...)...)
}

// without leads to the first page of the same request without some parameters. It is empty if the request has none.
func (r *pageRequest) without(label string, names ...string) []link {
	pairs := []string{"cursor", ""}
	for _, name := range names {
		pairs = append(pairs, name, "")
	}
	if len(r.pick(names...)) == 0 {
		return nil
	}
	return []link{{Label: label, URL: r.urlWith(pairs...)}}
}

// emptyNotice is for an empty result. If slices are missing it says that instead, since they may hold the answer.
func (r *pageRequest) emptyNotice(text, cause string, steps ...link) *notice {
	if len(r.layout.Missing) > 0 {
		return r.incompleteNotice("Nothing was found in the part of the index that could be searched.")
	}
	return &notice{Text: text, Cause: cause, Steps: steps}
}

// noForksNotice is for a caller who sees no repo.
func (r *pageRequest) noForksNotice(text string) *notice {
	if r.layout.NoAccess {
		return &notice{Text: text, Cause: "You have access to no repo."}
	}
	return r.emptyNotice(text, "Nothing is indexed yet. A sync may still be running, or may have failed.", clusterStep)
}

func (r *pageRequest) incompleteNotice(text string) *notice {
	return &notice{
		Text: text, Cause: "The answer may be in a slice that no shard serves just now.",
		Steps: append(r.retry(), clusterStep),
	}
}

// retry is empty for a form that was posted, which a link cannot repeat.
func (r *pageRequest) retry() []link {
	if r.Method == http.MethodPost {
		return nil
	}
	return []link{{Label: "Try again", URL: r.urlWith()}}
}

// noticeOf logs the error of a part and explains it. It is nil if the browser has disconnected.
func (r *pageRequest) noticeOf(err error) *notice {
	problem, known := errors.AsType[*api.Error](httpapi.Record(r.Context(), r.apiRequest, wrapTimeout(r.Request, err)))
	if !known {
		return nil
	}
	return r.explain(problem)
}

// explain gives an error its likely cause and the next steps, after those that the page itself offers.
func (r *pageRequest) explain(problem *api.Error) *notice {
	n := &notice{Text: problem.Detail, Steps: slices.Clone(r.steps)}
	_, n.Title = httpapi.Describe(problem.Problem)
	switch problem.Problem {
	case api.TimedOut:
		n.Cause = "There is too much to read for one request, or the cluster is busy."
		n.Steps = slices.Concat(n.Steps, r.narrower, r.retry(), []link{clusterStep})
		r.offerOneFork(n)
	case api.OverLimit:
		n.Steps = append(n.Steps, r.narrower...)
		r.offerOneFork(n)
	case api.Incomplete:
		n.Cause = "A node may be down, or still loading."
		n.Steps = slices.Concat(n.Steps, r.retry(), []link{clusterStep})
	case api.NotReady, api.Overloaded:
		n.Steps = slices.Concat(n.Steps, r.retry(), []link{clusterStep})
	case api.RateLimited:
		n.Steps = append(n.Steps, r.retry()...)
	case api.GenerationGone, api.BadCursor:
		n.Cause = "The index may have changed since this link was made."
		n.Steps = append(n.Steps, link{Label: "Start again from the first page", URL: r.urlWith("cursor", "")})
	case api.Internal:
		n.RequestID = r.w.Header().Get(api.HeaderRequestID)
		n.Steps = slices.Concat(n.Steps, r.retry(), []link{clusterStep})
	case api.BadQuery:
		if r.form != nil {
			n.Steps = slices.Concat(n.Steps, r.without("Drop the filter", "filter"),
				[]link{{Label: "Filter syntax", URL: "/#syntax"}})
		}
	default:
		r.offerCorrection(n)
	}
	return n
}

func (r *pageRequest) offerOneFork(n *notice) {
	if r.inFork != nil && len(r.forks) > 1 {
		n.ForksLabel = cmp.Or(r.inForkLabel, "Narrow it to one fork:")
		n.Forks = listForks(r.forks, r.inFork)
	}
}

// offerCorrection corrects the first parameter that names no repo or, if there is none, suspects the filter.
func (r *pageRequest) offerCorrection(n *notice) {
	for _, name := range forkParameters {
		if value := r.params.Get(name); value != "" && !slices.Contains(r.forks, value) {
			n.ForksLabel = "Choose another fork:"
			n.Forks = listForks(r.forks, func(repo string) string { return r.urlWith(name, repo) })
			return
		}
	}
	n.Steps = append(n.Steps, r.without("Drop the filter", "filter")...)
}

// offerNarrowing lets a notice narrow the request by its parameter "repo", unless that is set.
func (r *pageRequest) offerNarrowing() {
	if r.params.Get("repo") == "" {
		r.inFork = func(repo string) string { return r.urlWith("repo", repo, "cursor", "") }
	}
}
