// Package dataset collects, reads and replays dumps of trajectories. docs/datasets.md describes the files.
//
// Episode k of a dump is a function of the arguments and k alone. Workers play episodes in any order, each into a part
// of its own, and one writer joins the parts in order into shards. So the content depends neither on who played what nor
// on interruptions, and it holds no wall-clock value.
package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/branchwork/branchwork/solver"
)

// Format is the version of the files that this package writes. It reads every version up to this one.
const Format = 1

const manifestName = "manifest.json"

// The errors that callers can tell apart.
var (
	// ErrDamaged marks a file that is not what the manifest says.
	ErrDamaged = errors.New("damaged")
	// ErrRefused marks a directory that cannot take what was asked for. Nothing in it has changed.
	ErrRefused = errors.New("refused")
	// ErrVersion marks a dump that this program cannot read, resume or replay, because another version wrote it.
	ErrVersion = errors.New("other version")
	// ErrDiverged marks a replay that differs from the dump.
	ErrDiverged = errors.New("replay differs")
)

// Manifest describes a dump. Only the shards that it lists belong to the dump.
type Manifest struct {
	Format        int    `json:"format"`
	SolverVersion string `json:"solver_version"`
	Complete      bool   `json:"complete"`
	Samples       int64  `json:"samples"`
	Episodes      int64  `json:"episodes"`
	// Digest is the SHA-256 of the checksums of all shard files, in order, as hexadecimal text.
	Digest    string    `json:"digest"`
	Arguments Arguments `json:"arguments"`
	// Folder is where Arguments.Files were, absolute or relative to the dump. It is no part of the content.
	Folder string  `json:"folder,omitempty"`
	Arrays []Array `json:"arrays"`
	Shards []Shard `json:"shards"`
}

// Arguments is all that determines a dump's content, defaults included. Values of parameters are text.
type Arguments struct {
	// Recorded says that an agent outside this package played. It then chose everything but the decisions.
	Recorded       bool              `json:"recorded,omitempty"`
	Samples        int64             `json:"samples,omitempty"`
	EpisodeSamples int64             `json:"episode_samples,omitempty"`
	Seed           uint64            `json:"seed"`
	Family         string            `json:"family,omitempty"`
	Generator      map[string]string `json:"generator,omitempty"`
	Files          []File            `json:"files,omitempty"`

	Decisions    []Function `json:"decisions"`
	Observations []Function `json:"observations,omitempty"`
	Reward       Function   `json:"reward,omitzero"`
	// Expert and Policy have a checksum if they are files.
	Expert      File              `json:"expert,omitzero"`
	Policy      File              `json:"policy,omitzero"`
	Rate        float64           `json:"rate"`
	Transitions bool              `json:"transitions"`
	Params      map[string]string `json:"params,omitempty"`
}

// Function is a kind of decision, an observation or a reward, with its options.
type Function struct {
	Name    string            `json:"name"`
	Options map[string]string `json:"options,omitempty"`
}

// File identifies a file by its content.
type File struct {
	Name   string `json:"name"`
	Bytes  int64  `json:"bytes,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
}

// Shard holds consecutive whole episodes, in two Arrow files.
type Shard struct {
	Samples      int64 `json:"samples"`
	Episodes     int64 `json:"episodes"`
	SamplesFile  File  `json:"samples_file"`
	EpisodesFile File  `json:"episodes_file"`
}

func (s Shard) files() []File { return []File{s.SamplesFile, s.EpisodesFile} }

func readManifest(dir string) (*Manifest, error) {
	path := filepath.Join(dir, manifestName)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not a dump: %w", dir, err)
	}
	var m Manifest
	err = json.Unmarshal(text, &m)
	switch {
	case m.Format > Format:
		return nil, fmt.Errorf("%w: %s has format %d, and this program reads formats up to %d", ErrVersion, dir, m.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("%w: %s: %w", ErrDamaged, path, err)
	}
	summed := m
	if summed.sum(); m.Format < 1 || summed.Digest != m.Digest || summed.Samples != m.Samples || summed.Episodes != m.Episodes {
		return nil, fmt.Errorf("%w: %s: its totals are not those of its shards", ErrDamaged, path)
	}
	return &m, nil
}

// sum derives the totals and the digest from the shards.
func (m *Manifest) sum() {
	digest := sha256.New()
	m.Samples, m.Episodes = 0, 0
	for _, shard := range m.Shards {
		m.Samples, m.Episodes = m.Samples+shard.Samples, m.Episodes+shard.Episodes
		fmt.Fprint(digest, shard.SamplesFile.SHA256+shard.EpisodesFile.SHA256)
	}
	m.Digest = hex.EncodeToString(digest.Sum(nil))
}

// requireSolver refuses to do something that needs the very solver that wrote the dump.
func (m *Manifest) requireSolver(dir, verb string) error {
	if m.SolverVersion != solver.Version || m.Format != Format {
		return fmt.Errorf("%w: cannot %s %s: solver %s wrote it in format %d, and this is solver %s. It can still be read",
			ErrVersion, verb, dir, m.SolverVersion, m.Format, solver.Version)
	}
	return nil
}

// checkShards names every file that is missing or has changed.
func (m *Manifest) checkShards(dir string) error {
	var faults []error
	for _, shard := range m.Shards {
		for _, file := range shard.files() {
			faults = append(faults, file.check(dir))
		}
	}
	return errors.Join(faults...)
}

func (f File) check(dir string) error {
	path := filepath.Join(dir, f.Name)
	found, err := describeFile(path)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if found.SHA256 != f.SHA256 {
		return fmt.Errorf("%w: %s does not have the checksum that the dump gives it", ErrDamaged, path)
	}
	return nil
}

func describeFile(path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	return File{filepath.Base(path), size, hex.EncodeToString(sum.Sum(nil))}, err
}

// difference says where two JSON values first differ, or returns "".
func difference(path string, there, here any) string {
	if reflect.DeepEqual(there, here) {
		return ""
	}
	a, b := members(there), members(here)
	if a == nil || b == nil {
		return fmt.Sprintf("%s is %.200s there and %.200s here", strings.TrimSpace(path), asJSON(there), asJSON(here))
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(a)), slices.Sorted(maps.Keys(b))) {
		if found := difference(path+" "+key, a[key], b[key]); found != "" {
			return found
		}
	}
	return ""
}

func members(value any) map[string]any {
	if list, ok := value.([]any); ok {
		byPosition := make(map[string]any, len(list))
		for k, item := range list {
			byPosition[fmt.Sprint(k)] = item
		}
		return byPosition
	}
	object, _ := value.(map[string]any)
	return object
}

// plain turns a struct into maps and lists, as JSON sees it, with numbers kept as text.
func plain(value any) (tree any) {
	decoder := json.NewDecoder(strings.NewReader(asJSON(value)))
	decoder.UseNumber()
	_ = decoder.Decode(&tree) // asJSON wrote it
	return tree
}

// asJSON is for values that always have an encoding: they hold no infinity and no NaN.
func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
