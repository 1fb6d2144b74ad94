package client

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/branchwork/branchwork/internal/access"
	"github.com/branchwork/branchwork/internal/testenv"
)

func TestATokenLeavesTheMachineOnlyUnderTLS(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	path, err := access.TokenPath("7411")
	testenv.Must(t, err)
	testenv.Must(t, os.Mkdir(filepath.Dir(path), 0o700))
	testenv.Must(t, os.WriteFile(path, []byte("for-this-machine-only\n"), 0o600))
	for host, local := range map[string]bool{"localhost": true, "::1": true, "192.0.2.1": false, "localhost.example": false} {
		security, err := securityFor(host, "")
		testenv.Must(t, err)
		if tls, token := security.Info().SecurityProtocol == "tls", localToken(host, "7411"); tls == local || (token == "for-this-machine-only") != local {
			t.Errorf("%s: TLS is %v, and the token %q", host, tls, token)
		}
	}
}
