package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwork/branchwork/env/instance"
	"github.com/branchwork/branchwork/internal/limit"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

// origin says where an episode's model comes from: a family, or a file in the dump's folder of instances.
type origin struct {
	Family    string            `json:"family,omitempty"`
	Generator map[string]string `json:"generator,omitempty"`
	Seed      uint64            `json:"seed,omitempty"`
	Index     uint64            `json:"index,omitempty"`

	File File `json:"file,omitzero"`
	// Start is the start solution of a recorded episode, if it had one.
	Start []float64 `json:"start,omitempty"`
	// Changes are the parameters that an agent set between its actions.
	Changes []change `json:"changes,omitempty"`
}

// change is one call of SetParams, before the action of a step.
type change struct {
	Step   int64             `json:"step"`
	Params map[string]string `json:"params"`
}

func (o origin) name() string {
	if o.Family == "" {
		return strings.TrimSuffix(o.File.Name, problemExtension)
	}
	return fmt.Sprintf("%s-%d-%06d", o.Family, o.Seed, o.Index)
}

// load makes the model, or reads it if the file is still what it was.
func (o origin) load(folder string) (*model.Model, error) {
	if o.Family != "" {
		family, err := newFamily(o.Family, o.Generator)
		if err != nil {
			return nil, err
		}
		return family.Instance(o.Seed, o.Index)
	}
	path := filepath.Join(folder, o.File.Name)
	content, err := limit.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if checksum(content) != o.File.SHA256 {
		return nil, fmt.Errorf("%w: %s is no longer the instance that the dump names", ErrDamaged, path)
	}
	if strings.HasSuffix(path, problemExtension) {
		return parseProblem(content)
	}
	return modelfile.Parse(path, content)
}

func checksum(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func newFamily(name string, params map[string]string) (*instance.Family, error) {
	family, err := instance.New(name)
	if err != nil {
		return nil, err
	}
	if err := family.Params.SetTexts(params); err != nil {
		return nil, err
	}
	return family, family.Validate()
}

var modelFileName = regexp.MustCompile(`(?i)\.(mps|lp)(\.gz)?$`)

// findInstances sets the family or the files, and returns the files' folder.
func (a *Arguments) findInstances(source string, generator map[string]string) (folder string, err error) {
	if slices.Contains(instance.Families(), source) {
		family, err := newFamily(source, generator)
		if err == nil {
			a.Family, a.Generator = source, family.Params.Texts()
		}
		return "", err
	}
	info, err := os.Stat(source)
	if err != nil {
		return "", invalid("the instances are neither a family (%s) nor a path: %v", strings.Join(instance.Families(), ", "), err)
	}
	if len(generator) > 0 {
		return "", invalid("generator parameters are for a family, and %s is a path", source)
	}
	folder, names := filepath.Dir(source), []string{filepath.Base(source)}
	if info.IsDir() {
		folder = source
		if names, err = modelFiles(source); err != nil {
			return "", err
		}
	}
	for _, name := range names {
		file, err := describeFile(filepath.Join(folder, name))
		if err != nil {
			return "", err
		}
		a.Files = append(a.Files, file)
	}
	return filepath.Abs(folder)
}

func modelFiles(folder string) (names []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, e := range entries {
		if !e.IsDir() && modelFileName.MatchString(e.Name()) {
			names = append(names, e.Name())
		}
	}
	if err == nil && names == nil {
		err = invalid("%s holds no .mps, .lp, .mps.gz or .lp.gz file", folder)
	}
	return names, err
}

// origin is that of an episode: a fresh instance of the family, as `generate` numbers them, or the files in turn.
func (a Arguments) origin(episode int64) origin {
	if a.Family == "" {
		return origin{File: a.Files[episode%int64(len(a.Files))]}
	}
	return origin{Family: a.Family, Generator: a.Generator, Seed: a.Seed, Index: uint64(episode)}
}

// episodeSeed is that of the solver and of the agent.
func (a Arguments) episodeSeed(episode int64) uint64 {
	return rand.NewPCG(a.Seed, uint64(episode)).Uint64()
}
