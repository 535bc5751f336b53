package catalog

import "fmt"

// HintsFolder holds, by repo id, the fingerprint of a tree that was read and found equal to the stored repo, as after
// a touch. That commits nothing, so without the hint every later run would read the tree again. No answer needs a hint.
const HintsFolder = "hints"

// HintName returns the name of a repo's hint.
func HintName(repo *Repo) string { return fmt.Sprintf("%s/%d", HintsFolder, repo.ID) }
