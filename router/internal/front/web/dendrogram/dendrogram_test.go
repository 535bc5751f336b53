package dendrogram

import (
	"slices"
	"testing"
)

func TestNearestNamesAreNeighboursAndJoinFirst(t *testing.T) {
	d := Draw([]string{"a", "b", "a-fork", "b-copy"}, [][]float64{{}, {0.4}, {0.00123, 0.6}, {0.4, 0, 0.6}})
	var names, joins []string
	for _, leaf := range d.Leaves {
		names = append(names, leaf.Name)
	}
	for _, join := range d.Joins {
		joins = append(joins, join.Label)
		if join.X < d.Ticks[0].X || join.X > d.Ticks[len(d.Ticks)-1].X {
			t.Errorf("the join at %s is off the axis", join.Label)
		}
	}
	if !slices.Equal(names, []string{"a", "a-fork", "b", "b-copy"}) ||
		!slices.Equal(joins, []string{"0.12%", "0%", "50%"}) {
		t.Errorf("got %q, joined at %q", names, joins)
	}
	if d.Joins[1].X >= d.Joins[0].X || d.Joins[0].X >= d.Joins[2].X {
		t.Errorf("the joins are not in the order of their distances: %+v", d.Joins)
	}
}

func TestOneNameHasNoJoin(t *testing.T) {
	if d := Draw([]string{"a"}, [][]float64{{}}); len(d.Leaves) != 1 || len(d.Joins) != 0 {
		t.Errorf("got %+v", d)
	}
}
