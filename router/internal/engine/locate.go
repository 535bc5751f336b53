package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/locate"
	"github.com/tine-search/tine/router/internal/pinned"
)

const (
	defaultPlaceFiles = 10
	// maxListedPlaceFiles bounds the files of all the places of one answer.
	maxListedPlaceFiles = 10_000
	placeTextBytes      = 300
)

// Locate returns the places in a text, each with the files that it may mean.
func (e *Engine) Locate(ctx context.Context, request *api.LocateRequest) (*api.Places, error) {
	switch {
	case len(request.Text) > api.MaxLocateText:
		return nil, api.Errorf(api.OverLimit, "the text is over the limit of %d KiB", api.MaxLocateText>>10)
	case request.Limit < 0 || request.Limit > api.MaxLimit:
		return nil, api.Errorf(api.OverLimit, "limit is %d, and must be from 1 to %d", request.Limit, api.MaxLimit)
	case request.Skip < 0:
		return nil, api.Errorf(api.BadRequest, "skip is %d, and cannot be negative", request.Skip)
	}
	r, err := pinned.Begin(ctx, e.cluster, request.At, request.Partial)
	if err != nil {
		return nil, err
	}
	if err := r.SelectByFilter(request.Filter); err != nil {
		return nil, err
	}
	preferred, err := r.Repo(request.Prefer)
	if err != nil && request.Prefer != "" {
		return nil, err
	}
	places := pasted.Places(request.Text)
	if name := strings.TrimSpace(request.Text); len(places) == 0 && pasted.IsFileName(name) {
		places = []pasted.Place{{Kind: pasted.Plain, Path: name}}
	}
	answer := &api.Places{Places: []api.Place{}, More: max(0, len(places)-api.MaxPlaces)}
	matches, err := e.findPlaces(ctx, r, places[:len(places)-answer.More], preferred)
	if err != nil {
		return nil, err
	}
	likeliest := locate.Likeliest(matches)
	for i := range matches {
		limit := min(cmp.Or(request.Limit, defaultPlaceFiles), maxListedPlaceFiles/len(matches))
		place := placeOf(r, &matches[i], request.Skip, limit)
		place.Likely = i == likeliest
		if err := addPlaceText(ctx, r, &place); err != nil {
			return nil, err
		}
		answer.Places = append(answer.Places, place)
	}
	answer.Coverage = r.Coverage()
	return answer, nil
}

// findPlaces looks places up. It does not claim that a missing slice lacks one.
func (e *Engine) findPlaces(
	ctx context.Context, r *pinned.Request, places []pasted.Place, preferred *catalog.Repo,
) ([]locate.Match, error) {
	matches, err := locate.Find(ctx, r, places, preferred)
	if err != nil {
		return nil, err
	}
	for i := range matches {
		if m := &matches[i]; m.Note != "" && len(m.Files) == 0 && !r.Complete() {
			m.Note += " in the slices that could be searched"
		}
	}
	return matches, nil
}

func placeOf(r *pinned.Request, m *locate.Match, skip, limit int) api.Place {
	place := api.Place{
		Kind: string(m.Kind), Path: m.Path, Line: m.Line, Column: m.Column, Function: m.Function,
		Files: []api.PlaceFile{}, Note: m.Note,
	}
	if m.Repo != nil {
		place.Repo = m.Repo.Name
	}
	for files := m.Files; len(files) > 0; place.Total++ {
		path := files[0].Path
		all := roaring.New()
		longEnough := roaring.New()
		for ; len(files) > 0 && files[0].Path == path; files = files[1:] {
			all.Or(files[0].Repos)
			if files[0].Lines >= m.Line {
				longEnough.Or(files[0].Repos)
			}
		}
		if place.Total < skip || len(place.Files) == limit {
			continue
		}
		file := api.PlaceFile{FilePath: api.NewFilePath(path), Repo: place.Repo, Repos: r.RepoNames(all)}
		if !slices.Contains(file.Repos, file.Repo) {
			file.Repo = cmp.Or(symbolview.Latest(r.RepoNames(longEnough)), symbolview.Latest(file.Repos))
		}
		place.Files = append(place.Files, file)
	}
	return place
}

// addPlaceText reads the line of a place that has one file.
func addPlaceText(ctx context.Context, r *pinned.Request, place *api.Place) error {
	if place.Total != 1 || len(place.Files) == 0 || place.Line == 0 {
		return nil
	}
	file := &place.Files[0]
	content, err := r.ReadClipped(ctx, file.Repo, file.Raw(), place.Line, place.Line, api.Clip{Bytes: placeTextBytes})
	if isNotFound(err) {
		return nil // The file's content was skipped.
	}
	if err == nil {
		text := content.Bytes[:min(len(content.Bytes), placeTextBytes)]
		file.Text = strings.ToValidUTF8(strings.TrimRight(string(text), "\r\n"), "\uFFFD")
	}
	return err
}
