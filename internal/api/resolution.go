package api

// DefaultSampleFiles is how many files of each repo a ResolutionRequest samples by default.
const DefaultSampleFiles = 40

// A ResolutionRequest asks how many of each repo's C and C++ names resolve, in a sample of its files.
type ResolutionRequest struct {
	At
	Filter string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Files  int    `query:"files" json:"files,omitempty" doc:"How many files of each repo to sample: 40 by default."`
}

// Resolution has a row for every selected repo.
type Resolution struct {
	Repos []RepoResolution `json:"repos"`
	Coverage
}

// RepoResolution counts the names in one repo's sample by how they resolve.
type RepoResolution struct {
	Repo            string        `json:"repo" example:"llvm-14"`
	Files           int           `json:"files" doc:"The files that were sampled." example:"40"`
	Names           int           `json:"names" doc:"The uses of names in those files." example:"20000"`
	Resolved        int           `json:"resolved" doc:"Names whose declaration is certain." example:"18900"`
	External        int           `json:"external" doc:"Names of the standard library." example:"800"`
	Guessed         int           `json:"guessed" doc:"Names for which there is only a guess." example:"200"`
	Unresolved      int           `json:"unresolved" doc:"Names for which nothing was found." example:"100"`
	UnresolvedShare float64       `json:"unresolved_share" doc:"guessed plus unresolved, over names: from 0 to 1." example:"0.015"`
	Reasons         []ReasonCount `json:"reasons" doc:"Why names did not resolve, commonest first."`
	MissingHeaders  []HeaderCount `json:"missing_headers" doc:"The commonest few headers that are included and that the repo lacks."`
}

// ReasonCount says how many names did not resolve for one reason.
type ReasonCount struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
}

// HeaderCount says how often a missing header is included.
type HeaderCount struct {
	Name  string `json:"name" example:"llvm/IR/Attributes.inc"`
	Count int    `json:"count"`
}
