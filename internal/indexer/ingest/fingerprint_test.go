package ingest_test

import (
	"testing"

	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
)

func TestATreeFoundUnchangedIsNotListedAgain(t *testing.T) {
	f := indexertest.New(t)
	listed := 0
	for _, fingerprint := range []string{"first", "first", "touched", "touched"} {
		change := indexertest.ChangeOf(repos{"a": indexertest.Fork("a")})
		list := change.Put[0].Files
		change.Put[0].Fingerprint = fingerprint
		change.Put[0].Files = func() ([]source.File, error) {
			listed++
			return list()
		}
		f.Run(change)
	}
	if listed != 2 || f.Latest().Number != 1 {
		t.Errorf("listed %d times, and committed %d generations", listed, f.Latest().Number)
	}
}

func TestAFileThatCouldNotBeReadIsTriedAgain(t *testing.T) {
	f := indexertest.New(t)
	want := repos{"a": {"file": "text\n"}}
	for _, readable := range []bool{false, false, true} {
		change := indexertest.ChangeOf(want)
		change.Put[0].Fingerprint = "unchanged"
		if !readable {
			change.Put[0].Read = func(*source.File, []byte) ([]byte, error) {
				return nil, &source.SkipError{Reason: source.Unreadable}
			}
		}
		f.Run(change)
	}
	f.Expect(want)
}

func TestAHintEndsWhenItsRepoChanges(t *testing.T) {
	f := indexertest.New(t)
	for _, state := range [][2]string{{"old", "first"}, {"old", "touched"}, {"new", "edited"}, {"old", "touched"}} {
		want := repos{"a": {"file": state[0]}}
		change := indexertest.ChangeOf(want)
		change.Put[0].Fingerprint = state[1]
		f.Run(change)
		f.Expect(want)
	}
}

func TestARepoFoundUnchangedIsLeftToAWinnerThatChangesIt(t *testing.T) {
	at := func(revision string, put repos) ingest.Change {
		change := indexertest.ChangeOf(put)
		change.Put[0].Revision = revision
		change.Put[0].Fingerprint = revision
		return change
	}
	old := tree{"file": "old"}
	theirs := tree{"file": "theirs"}
	other := tree{"file": "other"}
	for name, c := range map[string]struct {
		winner ingest.Change
		want   repos
	}{
		"replaced": {at("2", repos{"a": theirs}), repos{"a": theirs, "b": other}},
		"removed":  {ingest.Change{Remove: []string{"a"}}, repos{"b": other}},
	} {
		t.Run(name, func(t *testing.T) {
			f := indexertest.New(t)
			f.Run(at("1", repos{"a": old}))
			f.BeforeCommit(func() { f.Rival().Run(c.winner) })
			f.Run(at("1", repos{"a": old, "b": other}))
			f.Expect(c.want)
			f.Run(at("1", repos{"a": old}))
			f.Expect(repos{"a": old, "b": other})
		})
	}
}
