// Package access has what the server and the Go client must agree on to open a session.
package access

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
)

const (
	// UnixScheme begins the address of a Unix socket.
	UnixScheme = "unix:"

	// TokenHeader has the value Bearer + token.
	TokenHeader = "authorization"
	// Bearer is the scheme of TokenHeader.
	Bearer = "Bearer "

	// ProtocolHeader carries Protocol in both directions.
	ProtocolHeader = "branchwork-protocol"
	// Protocol changes whenever a client of one version would misread a server of another.
	Protocol = "1"

	// TokenVariable is the environment variable that holds a token.
	TokenVariable = "BRANCHWORK_TOKEN"
)

// IsLoopback reports whether traffic to a host stays on this machine. It asks no resolver.
func IsLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// TokenPath is where a server on this machine leaves its generated token for its user's clients. It names the machine,
// because a cluster shares home folders.
func TokenPath(port string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	machine, err := os.Hostname()
	return filepath.Join(home, ".branchwork", machine+"-"+port+".token"), err
}

// ReadToken returns the token in a file.
func ReadToken(path string) (string, error) {
	content, err := os.ReadFile(path)
	return strings.TrimSpace(string(content)), err
}

// CheckToken refuses what a header cannot carry, without showing it.
func CheckToken(token string) error {
	const shortest = 16
	if len(token) < shortest || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("a token needs at least %d printable ASCII characters, and no blank", shortest)
	}
	return nil
}
