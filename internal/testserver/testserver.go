// Package testserver gives tests a server.
package testserver

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/server"
)

// Start returns the address of a server on a private socket. It ends with the test.
func Start(tb testing.TB) string {
	tb.Helper()
	dir, err := os.MkdirTemp("", "branchwork") //nolint:usetesting // the test's own folder can be too long for a socket
	testenv.Must(tb, err)
	tb.Cleanup(func() { testenv.Must(tb, os.RemoveAll(dir)) })
	return Serve(tb, server.New(server.Options{}), "unix:"+filepath.Join(dir, "socket"))
}

// Serve runs s until the test ends, and returns the address that it got.
func Serve(tb testing.TB, s *server.Server, address string) string {
	tb.Helper()
	listener, err := s.Listen(address)
	testenv.Must(tb, err)
	done := make(chan error)
	go func() { done <- s.Serve(tb.Context(), listener) }()
	tb.Cleanup(func() { testenv.Must(tb, <-done) })
	return server.Address(listener)
}
