package main

import (
	"context"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/env/instance"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

func TestGenerateWritesTheSeedsSequence(t *testing.T) {
	for _, name := range instance.Families() {
		dir := filepath.Join(t.TempDir(), "new")
		paths := strings.Fields(succeed(t, "generate", name, "--count", "2", "--seed", "7", "--out", dir))
		if len(paths) != 2 || paths[1] != filepath.Join(dir, name+"-7-000001.mps") {
			t.Fatalf("wrote %q", paths)
		}
		family, _ := instance.New(name)
		for index, path := range paths {
			want, _ := family.Instance(7, uint64(index))
			if got, err := modelfile.Read(path); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s is not instance %d: %v", path, index, err)
			}
		}
	}
}

func TestGenerateReplacesOtherInstancesOnlyOnRequest(t *testing.T) {
	dir := t.TempDir()
	args := func(more ...string) []string {
		return append([]string{"generate", "indset", "--format", "lp.gz", "--out", dir}, more...)
	}
	path := strings.TrimSpace(succeed(t, args()...))
	succeed(t, args()...)
	refused := invoke(t.Context(), args("--set", "n_nodes=9")...)
	if m, err := modelfile.Read(path); refused.err == nil || err != nil || m.NumCols() != 500 {
		t.Fatalf("the file was not kept: %v, %v", refused.err, err)
	}
	succeed(t, args("--set", "n_nodes=9", "--overwrite")...)
	if m, err := modelfile.Read(path); err != nil || m.NumCols() != 9 {
		t.Errorf("the file was not replaced: %v", err)
	}
}

func TestGenerateStopsOnInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if got := invoke(ctx, "generate", "indset", "--out", t.TempDir()); got.err == nil || got.stdout != "" {
		t.Errorf("got %+v", got)
	}
}
