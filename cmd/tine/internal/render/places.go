package render

import (
	"cmp"
	"strconv"

	"github.com/tine-search/tine/internal/api"
)

// Places prints REPO:PATH:LINE:TEXT for each file of each place, and notes what is in doubt or left out.
func (p *Printer) Places(found *api.Places) {
	for i := range found.Places {
		place := &found.Places[i]
		if place.Note != "" {
			p.Note("%s: %s", cmp.Or(place.Path, place.Function), place.Note)
		} else if place.Path == "" {
			p.Note("%s: the frame has no line; see 'tine def'", place.Function)
		}
		for _, file := range place.Files {
			p.placeFile(place, &file, place.Likely && len(found.Places) > 1)
		}
		if len(place.Files) < place.Total {
			p.Note("%s: these are %d of %d files; see --limit and --skip", place.Path, len(place.Files), place.Total)
		}
	}
	switch {
	case len(found.Places) == 0:
		p.Note("The text has no place, such as Value.cpp:120.")
	case found.More > 0:
		p.Note("%d more places were not looked up.", found.More)
	}
}

func (p *Printer) placeFile(place *api.Place, file *api.PlaceFile, isMarked bool) {
	position := ""
	if place.Line > 0 {
		position = ":" + strconv.Itoa(place.Line) + ":"
	}
	if !p.style.Pretty {
		p.printf("%s:%s%s%s\n", file.Repo, pipePath(file.FilePath), position, file.Text)
		return
	}
	notes := place.Function
	if isMarked {
		notes = cmp.Or(notes, place.Kind) + ", start here"
	}
	p.printf("%s:%s%s%s%s\n", p.colorize(cyan, file.Repo), p.colorize(magenta, file.Raw()),
		p.colorize(green, position), p.colorize(plain, file.Text), p.annotation(notes))
}
