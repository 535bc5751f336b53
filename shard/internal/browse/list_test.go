package browse

import (
	"errors"
	"strconv"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/shard/internal/job"
)

func TestAListOverTheLimitIsRefused(t *testing.T) {
	// Each row is in a directory of its own. The numbers have equal lengths, so the paths are sorted.
	rows := make([]table.Row, wire.MaxListedFiles+1)
	for i := range rows {
		rows[i].Path = strconv.Itoa(10*wire.MaxListedFiles+i) + "/a"
	}
	listRoot := func(rows []table.Row) (*wire.ListReply, error) {
		j := job.New(t.Context(), &catalog.Generation{}, nil)
		j.AddSlice(0, &job.View{Slice: &slice.Slice{Table: &table.Table{Rows: rows}}})
		return List(j, &wire.ListRequest{Mode: wire.ListDirectory})
	}
	if reply, err := listRoot(rows[1:]); err != nil || len(reply.Files) != wire.MaxListedFiles {
		t.Errorf("a list at the limit is not whole: %v", err)
	}
	_, err := listRoot(rows)
	if problem, ok := errors.AsType[*api.Error](err); !ok || problem.Problem != api.OverLimit {
		t.Errorf("a list over the limit gives %v", err)
	}
}
