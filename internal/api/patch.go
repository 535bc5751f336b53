package api

// MaxPatch limits the bytes of a patch, or of all the patches of a series together.
const MaxPatch = 16 << 20

// A PatchRequest asks which repos have a change. It takes one of Diff, Series and Commit.
type PatchRequest struct {
	At
	Diff   string `query:"diff" json:"diff,omitempty" doc:"A unified diff, a mail or an mbox, of at most 16 MiB."`
	Commit string `query:"commit" json:"commit,omitempty" doc:"A commit, in place of a diff. It needs history."`
	// DiffBase64 and Series are too long for a URL, so only a POST has them.
	DiffBase64 []byte      `json:"diff_base64,omitempty" doc:"In place of diff: its bytes, if they are not UTF-8."`
	Series     []PatchFile `json:"series,omitempty" doc:"In place of diff: several patch files, in the order that they apply."`
	Filter     string      `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Limit      int         `query:"limit" json:"limit,omitempty" doc:"Repos in a page. By default, the whole answer."`
	Cursor     string      `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
	Partial    bool        `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// A PatchFile is one file of a series. It may be an mbox of several patches.
type PatchFile struct {
	Name       string `json:"name,omitempty" doc:"What to call it in the answer." example:"930008-arm.diff"`
	Diff       string `json:"diff,omitempty" doc:"A unified diff, a mail or an mbox."`
	DiffBase64 []byte `json:"diff_base64,omitempty" doc:"In place of diff: its bytes, if they are not UTF-8."`
	Reverse    bool   `json:"reverse,omitempty" doc:"The series applies it in reverse."`
}

// Raw returns the bytes of the file.
func (f *PatchFile) Raw() string {
	if f.DiffBase64 != nil {
		return string(f.DiffBase64)
	}
	return f.Diff
}

// Files checks a request, and returns its patch files in order. A lone diff is one file without a name,
// and a commit is none.
func (r *PatchRequest) Files() ([]PatchFile, error) {
	given := 0
	for _, isGiven := range []bool{r.Diff != "", len(r.DiffBase64) > 0, len(r.Series) > 0, r.Commit != ""} {
		if isGiven {
			given++
		}
	}
	switch {
	case given == 0:
		return nil, Errorf(BadRequest, "the patch is empty; give a unified diff")
	case given > 1:
		return nil, Errorf(BadRequest, "give only one of diff, diff_base64, series and commit")
	case r.Commit != "":
		return nil, nil
	}
	files := r.Series
	if len(files) == 0 {
		files = []PatchFile{{Diff: r.Diff, DiffBase64: r.DiffBase64}}
	}
	size := 0
	for _, file := range files {
		size += len(file.Diff) + len(file.DiffBase64)
	}
	if size > MaxPatch {
		return nil, Errorf(OverLimit, "the patch is over the limit of %d MiB", MaxPatch>>20)
	}
	return files, nil
}

// The values of the status of a patch. A hunk has Present, Missing or Inapplicable.
const (
	Present      = "present"
	Partial      = "partial"
	Missing      = "missing"
	Inapplicable = "inapplicable"
	Reverted     = "reverted"
)

// ByContent is the evidence of a status that was found from the repo's files alone.
const ByContent = "content"

// PatchPresence has a row for every selected repo, by name.
type PatchPresence struct {
	Repos   []RepoPatch `json:"repos"`
	Patches []Patch     `json:"patches" doc:"The patches that were read. An mbox or a series has several."`
	Hunks   []PatchHunk `json:"hunks" doc:"The hunks of all the patches, in order."`
	Next    string      `json:"next,omitempty" doc:"The cursor of the next page. The last page and a partial one have none."`
	Coverage
}

// A Patch is one diff of the request.
type Patch struct {
	Name    string `json:"name,omitempty" doc:"The name of its file, in a series."`
	Subject string `json:"subject,omitempty" doc:"The subject of its mail."`
}

// A PatchHunk is a hunk as the patch has it. A rename or a binary change, which has no lines, counts as one hunk.
type PatchHunk struct {
	Patch int `json:"patch" doc:"An index into patches."`
	FilePath
	Line    int `json:"line" doc:"Its first line in the old file, by its header."`
	Added   int `json:"added" doc:"The lines that it adds."`
	Removed int `json:"removed" doc:"The lines that it removes."`
}

// A PatchStatus says whether one repo has a change.
type PatchStatus struct {
	Status    string `json:"status" enum:"present,partial,missing,inapplicable,reverted"`
	Exact     bool   `json:"exact" doc:"For present: false if the change was adapted, or the code around it differs."`
	Applies   bool   `json:"applies" doc:"For missing: whether the patch would apply cleanly."`
	Unchecked bool   `json:"unchecked,omitempty" doc:"For inapplicable: no hunk was compared. Their reasons say why."`
}

// A RepoPatch is one repo's row. Its status is that of all the patches together.
type RepoPatch struct {
	Repo string `json:"repo" example:"debian-19"`
	PatchStatus
	Evidence string `json:"evidence" doc:"What the status rests on: content, ancestor or picked." example:"content"`
	Taken
	Hunks   []HunkStatus  `json:"hunks" doc:"One for each of the answer's hunks, in the same order."`
	Patches []PatchStatus `json:"patches,omitempty" doc:"If there are several patches: one for each, in the same order."`
}

// A HunkStatus says whether a repo has one hunk, and where. The path is the repo's own, or the patch's if it has none.
type HunkStatus struct {
	FilePath
	Line   int    `json:"line" doc:"Where the repo has the change, or the code that it would change. Zero if nowhere."`
	Status string `json:"status" doc:"present, missing or inapplicable." example:"present"`
	Exact  bool   `json:"exact" doc:"Whether the repo has the hunk's very lines, old or new, with their context."`
	In     string `json:"in,omitempty" doc:"The enclosing definition."`
	Reason string `json:"reason,omitempty" doc:"More about the status, such as that the file is binary."`
}
