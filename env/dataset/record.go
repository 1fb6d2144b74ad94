package dataset

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/proto"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/savefile"
	"github.com/branchwork/branchwork/internal/wire"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

// message is what the Python recorder sends, as a line of JSON. Each has one of these fields.
type message struct {
	Open   *opening  `json:"open"`
	Sample *observed `json:"sample"`
	End    *ending   `json:"end"`
	// Drop forgets the samples since the last End.
	Drop  bool `json:"drop"`
	Close bool `json:"close"`
}

type opening struct {
	Decisions []Function `json:"decisions"`
	Append    bool       `json:"append"`
}

// observed is a sample. Its numbers travel as bytes, since JSON lacks NaN. The line is followed by the strips' columns.
type observed struct {
	Step      int64  `json:"step"`
	Decision  string `json:"decision"`
	Done      bool   `json:"done"`
	Answer    []byte `json:"answer"` // the protocol's Step
	ActionSet []byte `json:"action_set"`
	Scores    []byte `json:"scores"`
	Reward    uint64 `json:"reward_bits"`

	Arrays []Array    `json:"arrays"`
	Sizes  [][]uint32 `json:"sizes"` // of each column of each strip
}

type ending struct {
	Saved       []byte `json:"saved"` // as package savefile has it
	ResetReward uint64 `json:"reset_reward_bits"`
	Return      uint64 `json:"return_bits"`
}

// Record writes the episodes that another process plays and describes. It acknowledges the opening and each episode with
// an empty line. If the input just stops, the dump keeps every whole episode, and is not complete.
func Record(dir string, input io.Reader, acknowledgements io.Writer) error {
	r := &recorder{input: bufio.NewReader(input)}
	first, err := r.next()
	if err != nil || first.Open == nil {
		return errors.Join(errors.New("a recording must begin with an opening"), err)
	}
	if err := r.open(dir, first.Open); err != nil {
		return err
	}
	defer r.writer.close()
	// An earlier recorder may have been killed with episodes that are in no shard yet.
	for err == nil {
		if _, absent := os.Stat(r.partPath()); absent != nil {
			break
		}
		err = r.writer.join()
	}
	if err == nil {
		err = r.writer.commit(false)
	}
	for err == nil && !r.closed {
		fmt.Fprintln(acknowledgements)
		err = r.episode()
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	if err := r.writer.commit(r.closed); err != nil {
		return err
	}
	return r.writer.tidy()
}

type recorder struct {
	input  *bufio.Reader
	writer *writer
	closed bool
}

func (r *recorder) open(dir string, o *opening) error {
	s, err := newStage(Arguments{Recorded: true, Decisions: o.Decisions})
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, manifestName)); err == nil && !o.Append {
		return fmt.Errorf("%w: %s already holds a dump: choose another directory, or append", ErrRefused, dir)
	}
	r.writer, err = openWriter(dir, problemFolder, Arguments{Recorded: true, Decisions: s.decisions})
	return err
}

func (r *recorder) next() (m message, err error) {
	line, err := r.input.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &m)
	}
	return m, err
}

func (r *recorder) partPath() string { return partPath(r.writer.scratch, r.writer.nextEpisode()) }

var errNoEpisode = errors.New("the episode was dropped")

// episode reads up to the next message that is not a sample.
func (r *recorder) episode() error {
	err := writeWhole(r.partPath(), r.writer.scratch, func(out io.Writer) error {
		part, err := newPartWriter(out)
		for err == nil {
			var m message
			switch m, err = r.next(); {
			case err != nil:
			case m.Sample != nil:
				err = r.sample(m.Sample, part)
			case m.End != nil:
				return r.end(m.End, part)
			default:
				r.closed, err = m.Close, errNoEpisode
			}
		}
		return err
	})
	if errors.Is(err, errNoEpisode) {
		return nil
	} else if err != nil {
		return err
	}
	return r.writer.join()
}

func (r *recorder) sample(o *observed, part *partWriter) error {
	whole := make([]columns, len(o.Sizes))
	for s, sizes := range o.Sizes {
		for _, size := range sizes {
			column := make([]byte, size)
			if _, err := io.ReadFull(r.input, column); err != nil {
				return err
			}
			whole[s] = append(whole[s], column)
		}
	}
	var step pb.Step
	if err := errors.Join(proto.Unmarshal(o.Answer, &step), r.writer.admits(o.Arrays)); err != nil {
		return err
	}
	action := wire.DecodeStep(&step)
	return part.add(&sample{
		Episode: r.writer.nextEpisode(), Step: o.Step, Decision: o.Decision, ActionSet: wire.Elements[int64](o.ActionSet),
		Scores: wire.Elements[float64](o.Scores), Action: action.Indices, Answer: encodeAction(action),
		Reward: math.Float64frombits(o.Reward), Done: o.Done,
	}, o.Arrays, whole)
}

func (r *recorder) end(e *ending, part *partWriter) error {
	saved, err := savefile.Decode(e.Saved)
	if err != nil {
		return err
	}
	from, err := storeProblem(r.writer, saved.Origin)
	if err != nil {
		return err
	}
	var answers []string
	for _, entry := range saved.Journal {
		if entry.Decision == env.SettingParams {
			from.Changes = append(from.Changes, change{int64(len(answers)), texts(entry.Action.Settings)})
		} else {
			answers = append(answers, encodeAction(entry.Action))
		}
	}
	episode := &Episode{
		Answers: answers, Index: r.writer.nextEpisode(), Instance: from.name(), Origin: asJSON(from), Seed: saved.Origin.Seed,
		Params: asJSON(texts(wire.Values(saved.Origin.Params.Table(), false))), ResetReward: math.Float64frombits(e.ResetReward),
		Outcome: newOutcome(saved.Checkpoint.Stats, math.Float64frombits(e.Return)),
	}
	return part.finish(episode)
}

func texts(values map[string]any) map[string]string {
	spelt := map[string]string{}
	for name, value := range values {
		spelt[name] = fmt.Sprint(value)
	}
	return spelt
}
