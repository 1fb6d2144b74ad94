// Package testserver gives tests a server on loopback.
package testserver

import (
	"testing"

	"github.com/rs/zerolog"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/server"
)

// Start returns the address of a server that ends with the test.
func Start(tb testing.TB) string {
	tb.Helper()
	listener, err := server.Listen("127.0.0.1:0")
	testenv.Must(tb, err)
	done := make(chan error)
	go func() { done <- server.Serve(tb.Context(), listener, zerolog.Nop()) }()
	tb.Cleanup(func() { testenv.Must(tb, <-done) })
	return server.Address(listener)
}
