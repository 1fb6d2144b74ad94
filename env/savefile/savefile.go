// Package savefile stores episodes. proto/branchwork/v1/saved.proto defines the format.
package savefile

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/klauspost/compress/gzip"
	"google.golang.org/protobuf/proto"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/limit"
	"github.com/branchwork/branchwork/internal/wire"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/reward"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/tree"
)

// ErrInvalid marks content that is no saved episode, is damaged, or needs a later version.
var ErrInvalid = errors.New("cannot read the saved episode")

const (
	magic   = "branchwork episode\n"
	version = 1
)

// Encode returns the content of an episode's file.
func Encode(saved *env.Saved) ([]byte, error) {
	message, err := proto.MarshalOptions{Deterministic: true}.Marshal(&pb.SavedEpisode{
		Version: version, Problem: wire.EncodeModel(saved.Origin.Model), Meaning: encodeMeaning(saved), History: encodeHistory(saved),
	})
	if err != nil {
		return nil, err
	}
	file := bytes.NewBufferString(magic)
	packer := gzip.NewWriter(file)
	_, err = packer.Write(message)
	err = errors.Join(err, packer.Close())
	return file.Bytes(), err
}

func encodeParams(params solver.Params) *pb.Settings {
	return wire.EncodeSettings(wire.Values(params.Table(), false))
}

func encodeMeaning(saved *env.Saved) *pb.Meaning {
	c := saved.Checkpoint
	m := &pb.Meaning{
		Params: encodeParams(saved.Params), Solution: wire.EncodeSolution(c.Solution), Bounds: wire.EncodeBounds(saved.Bounds, 0),
		Statistics: wire.EncodeProgress(reward.Progress{Stats: c.Stats, Elapsed: saved.Elapsed}),
	}
	for _, region := range c.Regions {
		r := &pb.OpenRegion{Bound: region.Bound}
		for _, b := range region.Branchings {
			r.Columns, r.Lower, r.Upper = append(r.Columns, b.Col), append(r.Lower, b.Lower), append(r.Upper, b.Upper)
		}
		m.Open = append(m.Open, r)
	}
	return m
}

func encodeHistory(saved *env.Saved) *pb.History {
	o := saved.Origin
	h := &pb.History{
		Seed: o.Seed, Params: encodeParams(o.Params), StartSolution: o.StartSolution, Polled: saved.Polled, Decision: saved.Decision,
	}
	for _, e := range saved.Journal {
		h.Journal = append(h.Journal, &pb.JournalEntry{
			Step: wire.EncodeStep(e.Action), Decision: e.Decision, Work: e.Work, SolverNanoseconds: int64(e.Time),
		})
	}
	return h
}

// Decode reads the content of an episode's file.
func Decode(content []byte) (*env.Saved, error) {
	saved, err := decode(content)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return saved, nil
}

func decode(content []byte) (*env.Saved, error) {
	file, err := unpack(content)
	if err != nil {
		return nil, err
	}
	m, err := wire.DecodeModel(file.Problem)
	if err != nil {
		return nil, err
	}
	h := file.History
	saved := &env.Saved{
		Origin: env.Origin{Model: m, Params: decodeParams(h.GetParams()), Seed: h.GetSeed(), StartSolution: h.GetStartSolution()},
		Polled: h.GetPolled(), Decision: h.GetDecision(),
	}
	for _, e := range h.GetJournal() {
		saved.Journal = append(saved.Journal, env.Entry{
			Action: wire.DecodeStep(e.Step), Decision: e.Decision, Work: e.Work, Time: time.Duration(e.SolverNanoseconds),
		})
	}
	return saved, decodeMeaning(file.Meaning, saved)
}

func unpack(content []byte) (*pb.SavedEpisode, error) {
	packed, ok := bytes.CutPrefix(content, []byte(magic))
	if !ok {
		return nil, errors.New("the file is of another kind")
	}
	message, err := new(limit.Inflater).Inflate(packed, nil)
	file := new(pb.SavedEpisode)
	if err == nil {
		err = wire.Unmarshal(message, file)
	}
	if errors.Is(err, limit.ErrExceeded) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("the file is damaged: %w", err)
	}
	if file.Version != version {
		return nil, fmt.Errorf("the file has version %d, and this program reads version %d", file.Version, version)
	}
	return file, nil
}

// decodeParams passes over a parameter that this version lacks. That can change the search's course, but not its result.
func decodeParams(settings *pb.Settings) solver.Params {
	params := solver.DefaultParams()
	table := params.Table()
	for name, value := range wire.DecodeSettings(settings) {
		_ = table.Set(name, value)
	}
	return params
}

func decodeMeaning(m *pb.Meaning, saved *env.Saved) error {
	progress, err := wire.DecodeProgress(m.GetStatistics())
	if err != nil {
		return err
	}
	saved.Params, saved.Elapsed = decodeParams(m.Params), progress.Elapsed
	saved.Checkpoint = solver.Checkpoint{Solution: wire.DecodeSolution(m.Solution), Stats: progress.Stats}
	saved.Bounds = wire.DecodeBounds(m.Bounds, saved.Bounds.Changes)
	for k, r := range m.Open {
		if len(r.Lower) != len(r.Columns) || len(r.Upper) != len(r.Columns) {
			return fmt.Errorf("open node %d has arrays of different lengths", k)
		}
		region := solver.Region{Bound: r.Bound}
		for i, col := range r.Columns {
			region.Branchings = append(region.Branchings, tree.Branching{Col: col, Lower: r.Lower[i], Upper: r.Upper[i]})
		}
		saved.Checkpoint.Regions = append(saved.Checkpoint.Regions, region)
	}
	return nil
}
