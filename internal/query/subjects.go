package query

// Subjects reports whether a filter looks at a file's repo, and whether at the file itself.
func Subjects(filter Expr) (repo, file bool) {
	Walk(filter, func(e Expr, _ bool) {
		switch e.(type) {
		case *Repo:
			repo = true
		case *Path, *Lang, *Is:
			file = true
		}
	})
	return repo, file
}
