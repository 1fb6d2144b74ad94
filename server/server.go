// Package server serves environments over gRPC, as docs/protocol.md describes. It holds no solver logic.
package server

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"strings"
	"sync/atomic"

	"github.com/rs/zerolog"
	"google.golang.org/grpc"

	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

const (
	unixScheme = "unix:"
	// writeBuffer lets a step's response leave in one system call.
	writeBuffer = 512 << 10
	// window is fixed, which spares each step the pings that would estimate it.
	window = 16 << 20
)

// Listen opens "unix:PATH", for this user only, or "HOST:PORT" on a loopback interface.
func Listen(address string) (net.Listener, error) {
	if path, ok := strings.CutPrefix(address, unixScheme); ok {
		return listenUnix(path)
	}
	tcp, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("listen on HOST:PORT or unix:PATH: %w", err)
	}
	if !tcp.IP.IsLoopback() {
		return nil, fmt.Errorf("%q is not a loopback address, and the server has no access control", address)
	}
	return net.ListenTCP("tcp", tcp)
}

func listenUnix(path string) (net.Listener, error) {
	listener, err := net.Listen("unix", path)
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
	if listener.Addr().Network() == "unix" {
		return unixScheme + listener.Addr().String()
	}
	return listener.Addr().String()
}

// Serve runs until ctx ends. It then interrupts all episodes, waits for them and closes the listener.
func Serve(ctx context.Context, listener net.Listener, log zerolog.Logger) error {
	server := grpc.NewServer(
		grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.WriteBufferSize(writeBuffer),
		grpc.StaticStreamWindowSize(window),
		grpc.StaticConnWindowSize(window),
		grpc.WaitForHandlers(true),
	)
	pb.RegisterSolverServiceServer(server, &service{log: log})
	defer server.Stop()
	defer context.AfterFunc(ctx, server.Stop)()
	if err := server.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

type service struct {
	pb.UnimplementedSolverServiceServer
	log      zerolog.Logger
	sessions atomic.Uint64
}

// Session implements pb.SolverServiceServer.
func (s *service) Session(stream pb.SolverService_SessionServer) error {
	log := s.log.With().Uint64("session", s.sessions.Add(1)).Logger()
	log.Info().Msg("session opened")
	defer func() { log.Info().Msg("session closed") }()
	return newSession(stream, log).run()
}
