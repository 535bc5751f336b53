package port

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
)

func (c *comparison) compareIncludes(ctx context.Context) error {
	later := map[int32]*sema.Source{}
	for _, included := range c.current.Includes {
		later[included.Offset] = included.Header
	}
	for _, old := range c.old.Includes {
		offset, isOwn := c.file.forward(old.Offset)
		header, isActive := later[offset]
		if !isOwn || !isActive || old.Header == nil || old.Header.IsFallback {
			continue
		}
		if header != nil && (header.IsFallback || header.Path == old.Header.Path || old.IsAmbiguous) {
			continue
		}
		found, err := c.headerChange(ctx, old, header)
		if err != nil {
			return err
		}
		c.uses = append(c.uses, use{found, old.Offset})
	}
	return nil
}

// headerChange is for an #include that means another header than before, or none.
func (c *comparison) headerChange(ctx context.Context, old sema.Included, header *sema.Source) (*change, error) {
	found := &change{kind: api.Removed, breaks: true, detail: fmt.Sprintf("'%s' file not found", old.Name)}
	found.before = headerSymbol(old.Name, old.Header.Path, c.Base)
	name := path.Clean(old.Name)
	if header == nil {
		replacement, err := c.tracer.replacementHeader(ctx, old.Header.Path)
		if replacement != "" {
			found.kind = api.Renamed
			found.after = headerSymbol(nameToInclude(replacement, name, old.Header.Path), replacement, c.Onto)
		}
		return found, err
	}
	found.kind = api.Moved
	// The name stays valid where a whole include directory has moved, since the build follows it.
	if name != include.BaseName(name) && strings.HasSuffix("/"+header.Path, "/"+name) {
		found.breaks = false
		found.detail = ""
	} else {
		name = nameToInclude(header.Path, name, old.Header.Path)
	}
	found.after = headerSymbol(name, header.Path, c.Onto)
	return found, nil
}

// nameToInclude returns the name of a header in the directory where another was found, or else in an include directory.
func nameToInclude(header, otherName, otherPath string) string {
	if directory, isSuffix := strings.CutSuffix(otherPath, otherName); isSuffix && strings.HasPrefix(header, directory) {
		return header[len(directory):]
	}
	if _, name, isPublic := strings.Cut("/"+header, "/include/"); isPublic {
		return name
	}
	return header
}
