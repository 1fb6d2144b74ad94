package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	"github.com/branchwork/branchwork/internal/access"
)

// headerBytes bounds what a peer can send before its token is checked.
const headerBytes = 16 << 10

const wrongToken = "the token is missing or wrong: set " + access.TokenVariable + " to that of the server"

// Token is what clients must present over TCP.
func (s *Server) Token() string { return s.options.Token }

// Listen opens "unix:PATH" for this user only, or "HOST:PORT". A host other than loopback needs a certificate.
func (s *Server) Listen(address string) (net.Listener, error) {
	if path, ok := strings.CutPrefix(address, access.UnixScheme); ok {
		if err := s.mayServe(&net.UnixAddr{Net: "unix", Name: path}); err != nil {
			return nil, err
		}
		return listenUnix(path)
	}
	tcp, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("listen on HOST:PORT or unix:PATH: %w", err)
	}
	if err := s.mayServe(tcp); err != nil {
		return nil, err
	}
	return net.ListenTCP("tcp", tcp)
}

// mayServe refuses an address that others could use, or at which they could read a token.
func (s *Server) mayServe(address net.Addr) error {
	if isUnix(address) {
		if path := address.String(); path == "" || path[0] == '@' || path[0] == 0 {
			return errors.New("a Unix socket needs a path: an abstract one is open to every user")
		}
		return nil
	}
	if tcp, ok := address.(*net.TCPAddr); (!ok || !tcp.IP.IsLoopback()) && s.options.Certificate == nil {
		return fmt.Errorf("%s is not a loopback address, so it needs TLS: give --tls-cert and --tls-key", address)
	}
	return access.CheckToken(s.options.Token)
}

func isUnix(address net.Addr) bool { return address.Network() == "unix" }

func listenUnix(path string) (net.Listener, error) {
	// Under a generous mask others could connect before the mode is set.
	mask := syscall.Umask(0o077)
	listener, err := net.Listen("unix", path)
	syscall.Umask(mask)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// Address is the gRPC target that reaches the listener.
func Address(listener net.Listener) string {
	if isUnix(listener.Addr()) {
		return access.UnixScheme + listener.Addr().String()
	}
	return listener.Addr().String()
}

// tlsConfig is nil without a certificate.
func (s *Server) tlsConfig() *tls.Config {
	if s.options.Certificate == nil {
		return nil
	}
	return &tls.Config{Certificates: []tls.Certificate{*s.options.Certificate}, MinVersion: tls.VersionTLS12}
}

// authorized judges the values of a token header, in a time that tells nothing about the token.
func (s *Server) authorized(values []string, from string) bool {
	got, want := sha256.Sum256([]byte(strings.Join(values, ","))), sha256.Sum256([]byte(access.Bearer+s.options.Token))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
		return true
	}
	s.metrics.refusedTokens.Inc()
	s.options.Log.Debug().Str("peer", from).Msg("token refused")
	return false
}

// authorizeCall sees every call of every service, before any of its messages is read.
func (s *Server) authorizeCall(ctx context.Context, call *tap.Info) (context.Context, error) {
	if !s.authorized(call.Header.Get(access.TokenHeader), peerOf(ctx)) {
		return ctx, status.Error(codes.Unauthenticated, wrongToken)
	}
	return ctx, nil
}

func peerOf(ctx context.Context) string {
	if p, ok := peer.FromContext(ctx); ok {
		return p.Addr.String()
	}
	return ""
}
