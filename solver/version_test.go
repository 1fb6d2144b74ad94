package solver_test

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/solver"
)

// Dumps are resumed and replayed by Version, so it must change whenever episodes do.
func TestVersionNamesOneBehaviour(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the fingerprints are those of amd64")
	}
	line := solver.Version
	for _, m := range episodeModels() {
		line += " " + transcript(t, solver.New(m, solver.DefaultParams(), 1), 40, nil)[:16]
	}
	known, err := os.ReadFile("testdata/fingerprints.txt")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(known), line+"\n") || strings.Count("\n"+string(known), "\n"+solver.Version+" ") != 1 {
		t.Errorf("episodes have changed: raise solver.Version, and add its line to testdata/fingerprints.txt; now %q", line)
	}
}
