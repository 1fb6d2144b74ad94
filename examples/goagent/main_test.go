package main

import (
	"strings"
	"testing"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testserver"
)

func TestTheEpisodeIsTheSameOnAServer(t *testing.T) {
	var local, remote strings.Builder
	testenv.Must(t, run(t.Context(), "", "", &local))
	testenv.Must(t, run(t.Context(), testserver.Start(t), "", &remote))
	if local.String() != remote.String() || !strings.HasPrefix(local.String(), "optimal") {
		t.Errorf("in process: %son a server: %s", &local, &remote)
	}
}
