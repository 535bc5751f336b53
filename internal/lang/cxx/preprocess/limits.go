package preprocess

// Bounds on one translation unit. Real code stays far below them.
const (
	maxIncludeDepth = 200
	maxInclusions   = 20_000
	maxDirectives   = 2_000_000
	// maxExpandedTokens counts what all macros of the unit make and carry.
	maxExpandedTokens = 2_000_000
	// maxFileTokens counts the tokens that are read from files. Those in blocks that are skipped do not count.
	maxFileTokens = 2_000_000
	// maxNesting bounds macros in arguments of macros, and braces that macros make.
	maxNesting = 200
	// maxIncludedBytes counts a file each time that it is included.
	maxIncludedBytes = 512 << 20
	// maxOperands bounds the tokens of one directive.
	maxOperands = 250_000
	// maxSearchedBytes bounds the text that HasRival reads. After that, it takes every name to have a rival.
	maxSearchedBytes = 256 << 20
	// largeTokens is how many tokens, read and expanded, make a unit large. Their trees take about 30 MB.
	largeTokens = 200_000
	// pollInterval is how many tokens or directives pass between two calls of Config.IsCancelled.
	pollInterval = 1024
)

// poll uses up all of the unit's allowances if it has been cancelled.
func (u *Unit) poll() {
	u.polls++
	if u.polls%pollInterval != 0 {
		return
	}
	if u.config.OnLarge != nil && u.read+u.expanded > largeTokens {
		u.config.OnLarge()
		u.config.OnLarge = nil
	}
	if u.config.IsCancelled != nil && u.config.IsCancelled() {
		u.Truncated = true
		u.expanded = maxExpandedTokens
		u.read = maxFileTokens
		u.bytes = maxIncludedBytes
	}
}

// isFull says whether the unit may include no more files.
func (u *Unit) isFull() bool {
	return len(u.Inclusions) >= maxInclusions || u.directives >= maxDirectives || u.bytes >= maxIncludedBytes
}

// spendReads counts tokens that are read from files, and says whether they are within the bound.
func (u *Unit) spendReads(tokens int) bool {
	u.poll()
	u.read += tokens
	if u.read > maxFileTokens {
		u.Truncated = true
	}
	return u.read <= maxFileTokens
}

// spend counts work on expansions, and says whether it is within the bound.
func (s *Stream) spend(tokens int) bool {
	u := s.root.unit
	u.poll()
	u.expanded += tokens
	if u.expanded > maxExpandedTokens {
		u.Truncated = true
	}
	return u.expanded <= maxExpandedTokens
}
