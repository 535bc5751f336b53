package ingest_test

import (
	"testing"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
)

func TestATreeFoundUnchangedIsNotListedAgain(t *testing.T) {
	f := newFixture(t)
	listed := 0
	for _, fingerprint := range []string{"first", "first", "touched", "touched"} {
		change := changeOf(repos{"a": fork("a")})
		list := change.Put[0].Files
		change.Put[0].Fingerprint = fingerprint
		change.Put[0].Files = func() ([]source.File, error) { listed++; return list() }
		f.run(change)
	}
	if listed != 2 || f.latest().Number != 1 {
		t.Errorf("listed %d times, and committed %d generations", listed, f.latest().Number)
	}
}

func TestAFileThatCouldNotBeReadIsTriedAgain(t *testing.T) {
	f := newFixture(t)
	want := repos{"a": {"file": "text\n"}}
	for _, readable := range []bool{false, false, true} {
		change := changeOf(want)
		change.Put[0].Fingerprint = "unchanged"
		if !readable {
			change.Put[0].Read = func(*source.File, []byte) ([]byte, error) { return nil, &source.SkipError{Reason: source.Unreadable} }
		}
		f.run(change)
	}
	f.expect(want)
}

func TestAHintEndsWhenItsRepoChanges(t *testing.T) {
	f := newFixture(t)
	for _, state := range [][2]string{{"old", "first"}, {"old", "touched"}, {"new", "edited"}, {"old", "touched"}} {
		want := repos{"a": {"file": state[0]}}
		change := changeOf(want)
		change.Put[0].Fingerprint = state[1]
		f.run(change)
		f.expect(want)
	}
}

func TestARepoFoundUnchangedIsLeftToAWinnerThatChangesIt(t *testing.T) {
	at := func(revision string, put repos) ingest.Change {
		change := changeOf(put)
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
			f := newFixture(t)
			f.run(at("1", repos{"a": old}))
			f.beforeCommit(func() { f.rival().run(c.winner) })
			f.run(at("1", repos{"a": old, "b": other}))
			f.expect(c.want)
			f.run(at("1", repos{"a": old}))
			f.expect(repos{"a": old, "b": other})
		})
	}
}
