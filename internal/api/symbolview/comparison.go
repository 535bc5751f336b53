package symbolview

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// A Piece is a variant's file, or one of its definitions.
type Piece struct {
	// Text is empty if the answer has none.
	Text string
	// PlaceIn has its place in each repo.
	PlaceIn map[string]*api.VariantPlace
	// Files has an entry for each path that it has, with all the repos of that path and the lines of the first.
	Files []api.VariantPlace
}

// Pieces splits a variant into its definitions. A file is one piece.
func Pieces(variant *api.Variant) (pieces []Piece) {
	places := variant.Places
	if len(places) == 0 {
		// The first release names only one place.
		places = []api.VariantPlace{{Repos: variant.Repos, FilePath: variant.FilePath, Line: variant.Line}}
	}
	counts := map[string]int{}
	for i := range places {
		for _, repo := range places[i].Repos {
			if counts[repo] == len(pieces) {
				pieces = append(pieces, Piece{PlaceIn: map[string]*api.VariantPlace{}})
			}
			pieces[counts[repo]].PlaceIn[repo] = &places[i]
			counts[repo]++
		}
	}
	rest := variant.Text
	for i := range pieces {
		piece := &pieces[i]
		for _, repo := range variant.Repos {
			piece.addFile(repo)
		}
		piece.Text = rest
		if first := piece.Files[0]; i < len(pieces)-1 {
			lines := strings.SplitAfterN(rest, "\n", first.LastLine-first.FirstLine+2)
			piece.Text = strings.Join(lines[:min(len(lines), first.LastLine-first.FirstLine+1)], "")
		}
		rest = rest[len(piece.Text):]
	}
	return pieces
}

func (p *Piece) addFile(repo string) {
	place := *p.PlaceIn[repo]
	if at := slices.IndexFunc(p.Files, func(file api.VariantPlace) bool { return file.Raw() == place.Raw() }); at >= 0 {
		p.Files[at].Repos = append(p.Files[at].Repos, repo)
		return
	}
	place.Repos = []string{repo}
	p.Files = append(p.Files, place)
}
