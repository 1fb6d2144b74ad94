package client

import (
	"context"
	"encoding/binary"
	"errors"
	"io"

	"google.golang.org/protobuf/proto"

	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

// Relay holds a session for a process that cannot use gRPC itself. It passes requests from in to the server, and
// responses to out, each after its length as a little-endian uint32. It returns nil when in ends.
func Relay(ctx context.Context, address string, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	connection, stream, err := open(ctx, address)
	if err != nil {
		return err
	}
	defer connection.Close()
	go func() { stop(forwardRequests(in, stream)) }()
	for {
		response, err := stream.Recv()
		if errors.Is(context.Cause(ctx), io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		frame, err := proto.MarshalOptions{}.MarshalAppend(binary.LittleEndian.AppendUint32(nil, uint32(proto.Size(response))), response)
		if err != nil {
			return err
		}
		if _, err := out.Write(frame); err != nil {
			return err
		}
	}
}

func forwardRequests(in io.Reader, stream pb.SolverService_SessionClient) error {
	for {
		var size uint32
		if err := binary.Read(in, binary.LittleEndian, &size); err != nil {
			return err
		}
		message, request := make([]byte, size), new(pb.SessionRequest)
		if _, err := io.ReadFull(in, message); err != nil {
			return err
		}
		if err := proto.Unmarshal(message, request); err != nil {
			return err
		}
		_ = stream.Send(request) // if that fails the stream ends, and Recv learns why
	}
}
