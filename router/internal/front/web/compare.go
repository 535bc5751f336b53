package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/query"
)

// compareForm has the values of the forms that start a comparison.
type compareForm struct {
	diffForm
	Symbol, Path string
	// Subject is the heading. It is empty if nothing was asked yet.
	Subject  string
	Variants int
	// References leads to the page of the symbol that is compared.
	References string
}

type compareResult struct {
	Others   []link
	Variants []variant
	Absent   []string
	// Verdict is set if there is nothing to list, because all forks have one variant.
	Verdict string
	// IsFiltered says that the absent forks may have it in a file that the filter leaves out.
	IsFiltered bool
	// Record leads to the evaluated fields of a TableGen record.
	Record string
}

type variant struct {
	Number         int
	Forks          forkList
	Skipped, Note  string
	Added, Removed int
	// IsCut says that the comparison is too long for one answer to hold all of this diff.
	IsCut bool
	// Pieces are its file or definitions. Only the first variant lists those that it shares with the first.
	Pieces    []comparedPiece
	Unchanged int
	Rest      restOfRows
}

// A comparedPiece is a file or a definition, with its diff against the first variant's or, in that one, its text.
type comparedPiece struct {
	// Files has a row for each path that the forks have it at.
	Files []placeInForks
	// Change is added or deleted if only one of the two variants has the definition.
	Change string
	Patch  patch
}

type placeInForks struct {
	Place place
	Forks forkList
}

func (s *server) compare(r *pageRequest) (err error) {
	if err := r.checkPart(); err != nil {
		return err
	}
	form := compareForm{diffForm: readDiffForm(r), Symbol: strings.TrimSpace(r.params.Get("symbol"))}
	form.Path = r.pick("path").Get("path")
	form.Subject = cmp.Or(form.Symbol, displayPath(form.Path))
	r.layout.Title = strings.TrimSpace("Compare " + form.Subject)
	keepForm(r, "compare", &form)
	if form.Repos, err = s.repoNames(r); err != nil {
		return err
	}
	if form.Subject == "" {
		form.chooseLatest()
		return renderForm(r)
	}
	r.offerPairs(form.Filter)
	request := &api.CompareRequest{Symbol: form.Symbol, Path: form.Path, Filter: form.Filter, NoText: form.Symbol == ""}
	r.apiRequest = request
	response, err := s.service.Compare(r.Context(), request)
	if isProblem(err, api.NotFound) && form.Path != "" {
		r.steps = append(r.steps, form.diffUnder(form.Path))
	}
	if isProblem(err, api.BadRequest) && form.Path != "" { // It is the end of several paths.
		r.steps = append(r.steps, s.correctPath(r, "path", "", form.Path)...)
	}
	if err != nil {
		return err
	}
	if len(response.Variants) == 0 {
		return s.nothingToCompare(r, &form, response.Others)
	}
	form.Variants = len(response.Variants)
	form.Subject = cmp.Or(response.Name, form.Subject)
	if form.Symbol != "" {
		form.References = urlWith("/symbol", nil, "name", form.Subject)
	}
	return renderAnswer(r, s.compareResultOf(r, response, &form))
}

// offerPairs lets a notice narrow a comparison to one fork and the latest, in place of the filter's own repos.
func (r *pageRequest) offerPairs(filter string) {
	if len(r.forks) <= 2 {
		return
	}
	latest := symbolview.Latest(r.forks)
	ofFiles := slices.DeleteFunc(strings.Fields(filter), func(word string) bool {
		return strings.HasPrefix(strings.TrimPrefix(word, "-"), "repo:")
	})
	r.inForkLabel = "Compare only " + latest + " and:"
	r.inFork = func(repo string) string {
		pair := slices.Compact([]string{query.ExactRepo(repo), query.ExactRepo(latest)})
		return r.urlWith("filter", strings.Join(append(pair, ofFiles...), " "))
	}
}

func (s *server) nothingToCompare(r *pageRequest, form *compareForm, others []string) error {
	where := "no fork"
	if form.Filter != "" {
		where = "nothing that the filter selects"
	}
	if form.Path != "" {
		r.steps = append(r.steps, s.correctPath(r, "path", "", form.Path)...)
		if !strings.Contains(labelOf(form.Path).Name, ".") {
			r.steps = append(r.steps, form.diffUnder(form.Path))
		}
		return api.Errorf(api.NotFound, "%s has a file whose path ends in %.200q; check its spelling", where, form.Path)
	}
	for _, other := range others[:min(len(others), maxCorrections)] {
		r.steps = append(r.steps, r.correction("symbol", other))
	}
	if len(others) > 0 {
		return api.Errorf(api.NotFound, "%s defines %.200s itself; it may be inherited", where, form.Symbol)
	}
	if strings.Contains(form.Symbol, "/") && pasted.IsFileName(form.Symbol) {
		r.steps = append(r.steps, link{Label: "Compare it as a path", URL: r.urlWith("symbol", "", "path", form.Symbol)})
	}
	r.steps = append(r.steps, s.correctName(r, "symbol", form.Symbol)...)
	return api.Errorf(api.NotFound, "%s defines or declares %.200s; check its spelling", where, form.Symbol)
}

func (s *server) compareResultOf(r *pageRequest, response *api.Comparison, form *compareForm) *compareResult {
	result := &compareResult{Absent: response.Absent, IsFiltered: form.Symbol != "" && form.Filter != ""}
	if response.IsOfTableGen() {
		result.Record = recordURL(response.Name, "")
	}
	for _, name := range response.Others {
		target := urlWith("/compare", nil, "symbol", name, "filter", form.Filter)
		result.Others = append(result.Others, link{Label: name, URL: target})
	}
	base := symbolview.Pieces(&response.Variants[0])
	for i := range response.Variants {
		result.Variants = append(result.Variants, s.variantOf(r, &response.Variants[i], i+1, base))
	}
	if len(response.Variants) == 1 && len(response.Absent) == 0 {
		result.Verdict = verdictOn(&response.Variants[0], form.Filter != "")
	}
	return result
}

func verdictOn(sole *api.Variant, isFiltered bool) string {
	forks := "every fork"
	if isFiltered {
		forks += " that the filter selects"
	}
	// Only for these does the index hold a hash of the content.
	hashed := []string{"", source.Binary.String(), source.Symlink.String(), source.LFSPointer.String()}
	switch {
	case len(sole.Repos) == 1:
		return "Only " + sole.Repos[0] + " is selected, so there is nothing to compare it with."
	case !slices.Contains(hashed, sole.Skipped):
		return "It is in " + forks + ", but its content was not read, so it may still differ."
	}
	return "It is the same in " + forks + "."
}

func (s *server) variantOf(r *pageRequest, own *api.Variant, number int, base []symbolview.Piece) variant {
	pieces := symbolview.Pieces(own)
	result := variant{
		Number: number, Skipped: own.Skipped, Note: own.Note, Forks: forksOfPiece(&pieces[0], own.Repos),
		IsCut: own.MoreDiff || number == 1 && own.MoreText,
	}
	window := rowWindow{room: maxDiffRows}
	switch {
	case r.number("variant") == number:
		window = r.expandedRows()
	case number > diffsPerPage:
		window.room = 0
	}
	if number == 1 {
		for i := range pieces {
			first := pieces[i].Files[0]
			text := s.readText(pieces[i].Text, first.FirstLine, sidesOf(&first, &first), &window)
			result.Pieces = append(result.Pieces, comparedPiece{Files: filesOfPiece(&pieces[i]), Patch: text})
		}
	} else {
		s.addChangedPieces(&result, own.Diff, base, pieces, &window)
	}
	result.Rest = window.rest(func(row int) string {
		return r.urlWith("variant", numberParam(number), "row", numberParam(row)) + "#variant-" + numberParam(number)
	})
	return result
}

func (s *server) addChangedPieces(v *variant, diff string, base, pieces []symbolview.Piece, window *rowWindow) {
	v.Unchanged = len(pieces)
	for _, section := range splitDiff(diff) {
		before, after := pieceAt(base, section.before), pieceAt(pieces, section.after)
		var shown comparedPiece
		switch {
		case before == nil && after == nil:
			continue // The answer was cut inside this header.
		case after == nil:
			shown.Change = api.Deleted
			after = before
			v.Unchanged++
		case before == nil:
			shown.Change = api.Added
			before = after
		}
		v.Unchanged--
		shown.Files = filesOfPiece(after)
		shown.Patch = s.readPatch(section.text, sidesOf(&before.Files[0], &after.Files[0]), window)
		v.Added += shown.Patch.Added
		v.Removed += shown.Patch.Removed
		v.Pieces = append(v.Pieces, shown)
	}
	if len(v.Pieces) == 0 {
		v.Unchanged = 0
		for i := range pieces {
			v.Pieces = append(v.Pieces, comparedPiece{Files: filesOfPiece(&pieces[i])})
		}
	}
}

// pieceAt finds the piece that a side of a diff starts in. A side without lines has none, unless it is a whole file.
func pieceAt(pieces []symbolview.Piece, start diffStart) *symbolview.Piece {
	for i := range pieces {
		at := &pieces[i].Files[0]
		if at.FirstLine == 0 || at.Raw() == start.path && at.FirstLine <= start.line && start.line <= at.LastLine {
			return &pieces[i]
		}
	}
	return nil
}

// sidesOf numbers a diff's lines as the first repo of each variant does.
func sidesOf(before, after *api.VariantPlace) patchSides {
	return patchSides{
		before:   file{repo: before.Repos[0], path: before.Raw()},
		after:    file{repo: after.Repos[0], path: after.Raw()},
		language: languageOf(after.Raw()),
	}
}

func filesOfPiece(piece *symbolview.Piece) (files []placeInForks) {
	for i := range piece.Files {
		at := &piece.Files[i]
		files = append(files, placeInForks{placeOf(at.Repos[0], at.Raw(), lineOfPlace(at)), forksOfPiece(piece, at.Repos)})
	}
	return files
}

func forksOfPiece(piece *symbolview.Piece, repos []string) forkList {
	return listForks(repos, func(repo string) string {
		return lineURL(repo, piece.PlaceIn[repo].Raw(), lineOfPlace(piece.PlaceIn[repo]), 0)
	})
}

// lineOfPlace is zero for a whole file.
func lineOfPlace(at *api.VariantPlace) int {
	if at.FirstLine == 0 {
		return 0
	}
	return at.Line
}
