package api

import "unicode/utf8"

// FilePath is a path for JSON, which cannot hold one that is not UTF-8.
type FilePath struct {
	Path       string `json:"path" example:"llvm/lib/CodeGen/ValueTypes.cpp"`
	PathBase64 []byte `json:"path_base64,omitempty" doc:"The bytes of a path that is not UTF-8."`
}

// NewFilePath keeps the bytes of a path beside its text if they are not UTF-8.
func NewFilePath(path string) FilePath {
	if utf8.ValidString(path) {
		return FilePath{Path: path}
	}
	return FilePath{Path: string([]rune(path)), PathBase64: []byte(path)}
}

// Raw returns the path as the repo has it.
func (p FilePath) Raw() string {
	if p.PathBase64 != nil {
		return string(p.PathBase64)
	}
	return p.Path
}
