package api

import "strings"

// Prefix starts the path of every route.
const Prefix = "/api/v1"

// AcceptsPost reports whether a route also takes its parameters as a JSON body, for those too long for a URL.
func AcceptsPost(route string) bool {
	switch route {
	case "search", "count", "references", "definition", "hierarchy", "calls", "compare", "diff",
		"record", "diagnostic", "locate", "patch", "port", "rebase", "base":
		return true
	}
	return false
}

// The response headers. All but the first describe the file that /file returns.
const (
	HeaderRequestID  = "X-Request-Id"
	HeaderGeneration = "Tine-Generation"
	HeaderLines      = "Tine-Lines"
	HeaderSize       = "Tine-Size"
	HeaderSHA256     = "Tine-Sha256"
	HeaderLanguage   = "Tine-Language"
)

const problemPrefix = "urn:tine:problem:"

// Type returns the URI that identifies the problem in a ProblemDocument.
func (p Problem) Type() string { return problemPrefix + string(p) }

// A ProblemDocument is an Error in the format of RFC 9457.
type ProblemDocument struct {
	Type       string `json:"type" format:"uri" doc:"The kind of error. It never changes." example:"urn:tine:problem:bad-query"`
	Title      string `json:"title" example:"Bad query"`
	Status     int    `json:"status" example:"400"`
	Detail     string `json:"detail" doc:"What is wrong, for a person to read."`
	Offset     *int   `json:"offset,omitempty" doc:"For a bad query: the byte where the error is, from 0."`
	Suggestion string `json:"suggestion,omitempty" doc:"For a bad query: the q that was probably meant, if that has hits."`
	Missing    []int  `json:"missing,omitempty" doc:"The slices that could not be searched."`
	RequestID  string `json:"request_id,omitempty" doc:"Finds the request in the logs of the server."`
}

// Err returns the Error that the document was made from.
func (d *ProblemDocument) Err() *Error {
	problem := Problem(strings.TrimPrefix(d.Type, problemPrefix))
	return &Error{Problem: problem, Detail: d.Detail, Offset: d.Offset, Missing: d.Missing, Suggestion: d.Suggestion}
}

// StreamEnd is the last line of a stream that ran to its end.
type StreamEnd struct {
	Done bool `json:"done" doc:"Always true." example:"true"`
	Coverage
	Query           string   `json:"query,omitempty" doc:"The query as it was understood."`
	Suggestion      string   `json:"suggestion,omitempty" doc:"If there is no hit: the q that was probably meant. It has hits with the same other parameters."`
	Base            string   `json:"base,omitempty" doc:"For a diff: the base that was given or chosen."`
	NothingCompared bool     `json:"nothing_compared,omitempty" doc:"For a diff: the filter selects no file of either repo."`
	Symbols         []Symbol `json:"symbols,omitzero" doc:"For references: the symbols that the lines name."`
	Unresolved      []string `json:"unresolved,omitzero" doc:"For references: the selected repos that neither define nor declare it."`
	Stats           Stats    `json:"stats,omitzero"`
}

// StreamFailure is the last line of a stream that failed after it began.
type StreamFailure struct {
	Error ProblemDocument `json:"error"`
}
