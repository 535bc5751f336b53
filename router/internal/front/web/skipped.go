package web

import (
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/tine-search/tine/internal/api"
)

const skippedPerPage = 500

type skippedPage struct {
	Repo        string
	Total       int
	Reasons     []link
	Files       []skippedFile
	Next, First string
}

type skippedFile struct {
	Path        pathLabel
	URL, Reason string
}

// eachSkipped visits a repo's skipped files and warnings, and holds only one page of them at a time.
func (s *server) eachSkipped(r *pageRequest, request api.SkippedRequest, visit func(path, reason string)) error {
	for {
		response, err := s.service.Skipped(r.Context(), &request)
		if err != nil {
			return err
		}
		for _, skipped := range response.Files {
			visit(skipped.Raw(), skipped.Reason)
		}
		for _, warning := range response.Warnings {
			visit(warning.Raw(), "warning: "+warning.Reason)
		}
		if request.Cursor = response.Next; request.Cursor == "" {
			return nil
		}
	}
}

func (s *server) skipped(r *pageRequest) error {
	request := &api.SkippedRequest{Repo: r.params.Get("repo")}
	r.apiRequest = request
	reason := r.params.Get("reason")
	after := r.number("after")
	content := skippedPage{Repo: request.Repo}
	counts := map[string]int{}
	chosen := 0
	err := s.eachSkipped(r, *request, func(path, why string) {
		content.Total++
		counts[why]++
		if reason != "" && why != reason {
			return
		}
		if chosen++; after < chosen && chosen <= after+skippedPerPage {
			content.Files = append(content.Files, skippedFile{labelOf(path), fileURL(request.Repo, path), why})
		}
	})
	if err != nil {
		return err
	}

	to := func(reason string, after int) string {
		return urlWith("/skipped", nil, "repo", request.Repo, "reason", reason, "after", numberParam(after))
	}
	content.Reasons = []link{{"All", to("", 0), reason == ""}}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		text := name + " · " + humanize.Comma(int64(counts[name]))
		content.Reasons = append(content.Reasons, link{text, to(name, 0), reason == name})
	}
	if after+skippedPerPage < chosen {
		content.Next = to(reason, after+skippedPerPage)
	}
	if after > 0 {
		content.First = to(reason, 0)
	}
	r.layout.Title = "Skipped in " + request.Repo
	r.layout.Section = "cluster"
	return render(r, "skipped", content)
}
