package port

import (
	"context"
	"path"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/profile"
)

// addConfig gives one side the header that LLVM's build would write its version into. Code that is kept working with
// several releases tests that version, and its arm for the old release must not be checked against the new one.
func (o *overlay) addConfig(ctx context.Context, repo, side uint32) error {
	listed, err := o.Source.FilesNamed(ctx, []string{path.Base(profile.ConfigTemplate)})
	template := find(listed, profile.ConfigTemplate, repo)
	if err != nil || template == nil {
		return err
	}
	for _, name := range profile.VersionFiles {
		if listed, err = o.Source.FilesNamed(ctx, []string{path.Base(name)}); err != nil {
			return err
		}
		f := find(listed, name, repo)
		if f == nil {
			continue
		}
		inspected, err := o.Source.Inspect(ctx, []wire.Inspection{
			{FileID: idOf(template), Text: true}, {FileID: idOf(f), Text: true},
		})
		if err != nil {
			return err
		}
		if config, hasVersion := profile.VersionedConfig(inspected[0].Text, inspected[1].Text); hasVersion {
			o.configs[side] = o.make(config.Path, []byte(config.Text))
			return nil
		}
	}
	return nil
}

// isConfig says whether a file is one that addConfig has made.
func (o *overlay) isConfig(file *token.File) bool {
	for _, id := range o.configs {
		if id.Path == file.Path && string(o.made[id]) == file.Text {
			return true
		}
	}
	return false
}
