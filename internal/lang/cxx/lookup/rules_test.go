package lookup_test

import (
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/cxxtest"
)

func TestRules(t *testing.T) { cxxtest.Run(t, "testdata/rules/*", cxxtest.Library{}) }
