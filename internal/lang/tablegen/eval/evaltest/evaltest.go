// Package evaltest makes programs for tests.
package evaltest

import (
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/preprocess"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
)

// Load returns the program of a root file. An include names a file by its whole path. It panics past a limit.
func Load(files map[string]string, root string) *eval.Program {
	open := func(_, path string) (string, *syntax.File) {
		text, exists := files[path]
		if !exists {
			return path, nil
		}
		return path, syntax.Parse([]byte(text))
	}
	source, err := preprocess.Read(root, syntax.Parse([]byte(files[root])), open)
	if err != nil {
		panic(err)
	}
	return eval.NewProgram(source)
}
