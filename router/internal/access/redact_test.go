package access

import (
	"context"
	"reflect"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

var fullStats = api.Stats{TookMS: 1, Candidates: 2, BytesRead: 3, ListsRead: 4}

// statsService has the methods whose answers have stats. Any other panics.
type statsService struct{ api.Service }

func (statsService) Search(context.Context, *api.SearchRequest) (*api.Page, error) {
	return &api.Page{Stats: fullStats}, nil
}

func (statsService) StreamSearch(context.Context, *api.SearchRequest, func(*api.File) error) (*api.Page, error) {
	return &api.Page{Stats: fullStats}, nil
}

func (statsService) References(context.Context, *api.ReferencesRequest) (*api.Page, error) {
	return &api.Page{Stats: fullStats}, nil
}

func (statsService) StreamReferences(
	context.Context, *api.ReferencesRequest, func(*api.File) error,
) (*api.Page, error) {
	return &api.Page{Stats: fullStats}, nil
}

func (statsService) Count(context.Context, *api.CountRequest) (*api.Counts, error) {
	return &api.Counts{Stats: fullStats}, nil
}

func TestEveryAnswerWithStatsIsRedacted(t *testing.T) {
	service := reflect.ValueOf(RedactStats(statsService{}))
	for method := range reflect.TypeFor[api.Service]().Methods() {
		if !hasStats(method.Type.Out(0), map[reflect.Type]bool{}) {
			continue
		}
		t.Run(method.Name, func(t *testing.T) {
			defer func() {
				if cause := recover(); cause != nil {
					t.Errorf("its answer has stats: add the method to statsRedactor and statsService (%v)", cause)
				}
			}()
			call := service.MethodByName(method.Name)
			if got := statsFrom(t.Context(), call); got != fullStats {
				t.Errorf("a caller without a scope got %+v", got)
			}
			scoped := api.WithScope(t.Context(), func(string) bool { return true })
			if got := statsFrom(scoped, call); got != (api.Stats{TookMS: fullStats.TookMS}) {
				t.Errorf("a scoped caller got %+v", got)
			}
		})
	}
}

// hasStats reports whether a type holds api.Stats at any depth.
func hasStats(of reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[of] {
		return false
	}
	seen[of] = true
	switch of.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return hasStats(of.Elem(), seen)
	case reflect.Struct:
		for field := range of.Fields() {
			if hasStats(field.Type, seen) {
				return true
			}
		}
	default:
	}
	return of == reflect.TypeFor[api.Stats]()
}

// statsFrom calls a method with a context and zero arguments.
func statsFrom(ctx context.Context, method reflect.Value) api.Stats {
	args := []reflect.Value{reflect.ValueOf(ctx)}
	for i := 1; i < method.Type().NumIn(); i++ {
		args = append(args, reflect.Zero(method.Type().In(i)))
	}
	stats, _ := reflect.TypeAssert[api.Stats](method.Call(args)[0].Elem().FieldByName("Stats"))
	return stats
}
