package dataset

import (
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/proto"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/wire"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver/model"
)

// A recorded dump keeps its models, since they may never have been files. Each is the protocol's Problem, compressed and
// named after its content.
const (
	problemFolder    = "instances"
	problemExtension = ".problem.zst"
)

func storeProblem(w *writer, o env.Origin) (origin, error) {
	message, err := proto.MarshalOptions{Deterministic: true}.Marshal(wire.EncodeModel(o.Model))
	if err != nil {
		return origin{}, err
	}
	const nameDigits = 16
	path := filepath.Join(w.dir, problemFolder, checksum(message)[:nameDigits]+problemExtension)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return origin{}, err
	}
	if _, absent := os.Stat(path); absent != nil {
		err = writeWhole(path, w.scratch, func(file io.Writer) error {
			_, err := file.Write(zstd.EncodeTo(nil, message))
			return err
		})
		if err != nil {
			return origin{}, err
		}
	}
	file, err := describeFile(path)
	return origin{File: file, Start: o.StartSolution}, err
}

func parseProblem(content []byte) (*model.Model, error) {
	message, err := zstd.DecodeTo(nil, content)
	if err != nil {
		return nil, err
	}
	var problem pb.Problem
	if err := proto.Unmarshal(message, &problem); err != nil {
		return nil, err
	}
	return wire.DecodeModel(&problem)
}
