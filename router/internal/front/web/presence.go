package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

const (
	// maxEchoedPatch is the size up to which a patch is put back in the form.
	maxEchoedPatch = 1 << 20
	// maxCells and maxHunkRows bound the table's marks and the lists of hunks, for all forks together.
	maxCells    = 10_000
	maxHunkRows = 3000
)

var commitHash = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

type presenceForm struct {
	Diff, Filter string
	// IsSaved says that the URL names a patch in the browser's storage, and IsPosted that this page answers a POST.
	IsSaved, IsPosted bool
}

// A presenceResult is the table of which forks have a patch, and under it each patch's hunks.
type presenceResult struct {
	// Present and Unchecked count forks.
	Present, Unchecked int
	// Unit is what the table's marks stand for: Hunks or Patches.
	Unit    string
	Rows    []presenceRow
	Patches []patchSection
	// IsCut says that some hunks are not listed.
	IsCut bool
}

type presenceRow struct {
	api.RepoPatch
	Cells []presenceCell
	// Count says how many hunks or patches the fork has.
	Count string
}

type presenceCell struct{ Status, Title, URL string }

type patchSection struct {
	Title  string
	Groups []hunkGroup
}

type hunkGroup struct {
	api.PatchStatus
	Forks forkList
	Hunks []hunkRow
}

type hunkRow struct {
	Status, Notes string
	Place         place
}

func (s *server) presence(r *pageRequest) error {
	if err := r.checkPart("answer"); err != nil {
		return err
	}
	r.layout.Title = "Who has this patch?"
	r.layout.Section = "forks"
	form := presenceForm{Filter: r.params.Get("filter"), IsSaved: r.params.Has("saved")}
	form.IsPosted = r.Method == http.MethodPost
	keepForm(r, "presence", &form)
	if !form.IsPosted && r.params.Get("commit") == "" {
		return renderForm(r)
	}
	request, err := readPatchForm(r)
	if err != nil {
		return err
	}
	if form.IsPosted && request.Commit != "" && r.part() == "" {
		return r.redirect(urlWith("/patch", nil, "commit", request.Commit, "filter", request.Filter))
	}
	form.Filter = request.Filter
	text := cmp.Or(request.Commit, request.Diff)
	if len(request.Series) == 1 {
		text = request.Series[0].Diff
	}
	if len(text) <= maxEchoedPatch {
		form.Diff = strings.ToValidUTF8(text, "\uFFFD")
	}
	r.apiRequest = request
	return renderLong(r, func(ctx context.Context) (*presenceResult, error) {
		found, err := s.service.Patch(ctx, request)
		if err != nil {
			return nil, err
		}
		if len(found.Repos) == 0 {
			return nil, api.Errorf(api.NotFound, "nothing was checked, since no fork is selected; change the filter")
		}
		return presenceOf(found), nil
	})
}

// readPatchForm takes the files that were chosen, in the order of their names, or else the text that was pasted.
func readPatchForm(r *pageRequest) (*api.PatchRequest, error) {
	if r.Method != http.MethodPost {
		return &api.PatchRequest{Commit: r.params.Get("commit"), Filter: r.params.Get("filter")}, nil
	}
	r.Body = http.MaxBytesReader(r.w, r.Body, httpapi.MaxPatchBody)
	err := errors.Join(r.ParseForm(), r.ParseMultipartForm(httpapi.MaxPatchBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, api.Errorf(api.OverLimit, "the patch is over the limit of %d MiB", api.MaxPatch>>20)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return nil, api.Errorf(api.BadRequest, "the form did not arrive whole: %v", err)
	}
	request := &api.PatchRequest{Filter: r.PostFormValue("filter")}
	if r.MultipartForm == nil || len(r.MultipartForm.File["file"]) == 0 {
		// A browser sends every line end of a text area as CRLF.
		request.Diff = strings.ReplaceAll(r.PostFormValue("diff"), "\r\n", "\n")
		if commit := commitHash.FindString(strings.TrimSpace(request.Diff)); commit != "" {
			return &api.PatchRequest{Commit: commit, Filter: request.Filter}, nil
		}
		return request, nil
	}
	uploads := r.MultipartForm.File["file"]
	slices.SortFunc(uploads, func(a, b *multipart.FileHeader) int { return cmp.Compare(a.Filename, b.Filename) })
	for _, upload := range uploads {
		text, err := readUpload(upload)
		if err != nil {
			return nil, err
		}
		request.Series = append(request.Series, api.PatchFile{Name: upload.Filename, Diff: text})
	}
	return request, nil
}

func readUpload(upload *multipart.FileHeader) (string, error) {
	file, err := upload.Open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	return string(text), err
}

func presenceOf(found *api.PatchPresence) *presenceResult {
	slices.SortFunc(found.Repos, func(a, b api.RepoPatch) int { return symbolview.CompareRepos(a.Repo, b.Repo) })
	result := &presenceResult{Unit: "Hunks"}
	cellsOf := hunkCells
	columns := len(found.Hunks)
	if len(found.Patches) > 1 {
		result.Unit = "Patches"
		cellsOf = patchCells
		columns = len(found.Patches)
	}
	for i := range found.Repos {
		row := presenceRow{RepoPatch: found.Repos[i]}
		cells := cellsOf(found, &found.Repos[i])
		present, _ := partition(cells, func(cell presenceCell) bool { return cell.Status == api.Present })
		row.Count = fmt.Sprint(len(present), " of ", len(cells))
		if columns*len(found.Repos) <= maxCells {
			row.Cells = cells
		}
		if row.Status == api.Present {
			result.Present++
		}
		if row.Unchecked {
			result.Unchecked++
		}
		result.Rows = append(result.Rows, row)
	}
	result.addPatches(found)
	return result
}

func hunkCells(_ *api.PatchPresence, row *api.RepoPatch) (cells []presenceCell) {
	for _, hunk := range row.Hunks {
		cells = append(cells, presenceCell{hunk.Status, hunk.Path, hunkPlace(row.Repo, &hunk).URL})
	}
	return cells
}

func patchCells(found *api.PatchPresence, row *api.RepoPatch) (cells []presenceCell) {
	for i, status := range row.Patches {
		cells = append(cells, presenceCell{status.Status, found.Patches[i].Title(i), fmt.Sprint("#patch-", i)})
	}
	return cells
}

// hunkPlace has no URL for a hunk whose code the fork lacks.
func hunkPlace(repo string, hunk *api.HunkStatus) place {
	if hunk.Line == 0 {
		return place{Path: labelOf(hunk.Raw())}
	}
	return placeOf(repo, hunk.Raw(), hunk.Line)
}

func (p *presenceResult) addPatches(found *api.PatchPresence) {
	room := maxHunkRows
	for index, patch := range found.Patches {
		section := patchSection{Title: patch.Title(index)}
		for _, group := range symbolview.PatchGroups(found, index, true) {
			shown := hunkGroup{PatchStatus: group.PatchStatus}
			shown.Forks = listForks(group.Repos, func(repo string) string {
				if len(group.Hunks) == 0 {
					return treeURL(repo, "")
				}
				return cmp.Or(hunkPlace(repo, &group.Hunks[0]).URL, treeURL(repo, ""))
			})
			repo := symbolview.Latest(group.Repos)
			for _, hunk := range group.Hunks[:min(len(group.Hunks), room)] {
				shown.Hunks = append(shown.Hunks, hunkRow{hunk.Status, hunk.Notes(), hunkPlace(repo, &hunk)})
			}
			room -= len(shown.Hunks)
			p.IsCut = p.IsCut || len(shown.Hunks) < len(group.Hunks)
			section.Groups = append(section.Groups, shown)
		}
		p.Patches = append(p.Patches, section)
	}
}
