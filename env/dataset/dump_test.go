package dataset

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/env"
)

func editManifest(t *testing.T, d *Dump, edit func(*Manifest)) {
	t.Helper()
	edit(d.Manifest)
	must(t, os.WriteFile(filepath.Join(d.Dir, manifestName), []byte(asJSON(d.Manifest)), 0o600))
}

func TestDamageIsNamed(t *testing.T) {
	plan := smallPlan(t, 10)
	d := collect(t, plan, Options{})
	path := filepath.Join(d.Dir, "samples-000000.arrow")
	content, err := os.ReadFile(path)
	must(t, err)
	content[len(content)/2] ^= 1
	must(t, os.WriteFile(path, content, 0o600))
	must(t, os.Remove(filepath.Join(d.Dir, "episodes-000000.arrow")))

	_, err = Open(d.Dir)
	expectError(t, err, ErrDamaged, "samples-000000.arrow")
	expectError(t, err, ErrDamaged, "episodes-000000.arrow")
	_, err = Collect(t.Context(), d.Dir, plan, Options{})
	expectError(t, err, ErrDamaged, "samples-000000.arrow")

	editManifest(t, d, func(m *Manifest) { m.Shards = nil })
	_, err = Open(d.Dir)
	expectError(t, err, ErrDamaged, manifestName)
}

func TestAnotherSolversDumpIsReadButNeitherResumedNorReplayed(t *testing.T) {
	plan := smallPlan(t, 10)
	d := collect(t, plan, Options{})
	editManifest(t, d, func(m *Manifest) { m.SolverVersion = "0.0.7" })
	d, err := Open(d.Dir)
	if must(t, err); len(samplesOf(t, d)) != 10 {
		t.Error("samples are missing")
	}
	expectError(t, d.Replay(t.Context(), ReplayOptions{}), ErrVersion, "solver 0.0.7")
	_, err = Collect(t.Context(), d.Dir, plan, Options{})
	expectError(t, err, ErrVersion, "cannot resume")

	editManifest(t, d, func(m *Manifest) { m.Format++ })
	_, err = Open(d.Dir)
	expectError(t, err, ErrVersion, "formats up to")
}

func TestReplayFindsWhatChecksumsCannot(t *testing.T) {
	plan := smallPlan(t, 10)
	plan.Rate = 1
	d := collect(t, plan, Options{})
	specs, err := stripSpecs(d.Arrays)
	must(t, err)
	original := *d
	const solutionValue = 8
	for text, falsify := range map[string]func(*sample){
		"the action set":                func(s *sample) { s.ActionSet = s.ActionSet[1:] },
		"the expert's scores":           func(s *sample) { s.Scores[0] *= 2 },
		"the reward":                    func(s *sample) { s.Reward++ },
		"observation/variable_features": func(s *sample) { s.Strips[0].Tails[solutionValue][0] ^= 1 },
	} {
		samples := samplesOf(t, &original)
		falsify(samples[0])
		d.Dir = t.TempDir()
		must(t, os.CopyFS(d.Dir, os.DirFS(original.Dir)))
		w, err := createTable(filepath.Join(d.Dir, "falsified"), sampleColumns(specs))
		must(t, err)
		for _, s := range samples {
			must(t, w.add(s, 0))
		}
		_, err = w.finish(filepath.Join(d.Dir, "samples-000000.arrow"))
		must(t, err)
		expectError(t, d.Replay(t.Context(), ReplayOptions{}), ErrDiverged, "step 0, in "+text)
	}
}

// The fixture stays as it is for ever. A later format adds one of its own.
func TestADumpOfFormat1StillOpens(t *testing.T) {
	d, err := Open("testdata/format1")
	must(t, err)
	summary, err := d.Summarize()
	must(t, err)
	samples := samplesOf(t, d)
	if len(samples) != 12 || summary.Instances != 5 || !strings.HasPrefix(d.Digest, "8411945786051438") {
		t.Errorf("%d samples, digest %s, %+v", len(samples), d.Digest, summary)
	}
	for _, s := range samples {
		if best := s.ActionSet[slices.Index(s.Scores, slices.Max(s.Scores))]; !slices.Equal(s.Action, []int64{best}) {
			t.Errorf("the expert took %v, and its scores favour %d", s.Action, best)
		}
	}
}

func TestAnswersKeepEveryNumber(t *testing.T) {
	action := env.Action{
		Indices: []int64{math.MaxInt64}, Values: []float64{0.1, math.Inf(-1), 1e300},
		Settings: map[string]any{"limits/work": int64(math.MaxInt64 - 1), "limits/gap": math.Inf(1), "branching/rule": "pscost"},
	}
	got, err := decodeAction(encodeAction(action))
	must(t, err)
	before, after := env.DefaultConfig().Params, env.DefaultConfig().Params
	must(t, before.Table().SetAll(action.Settings))
	must(t, after.Table().SetAll(got.Settings))
	if got.Settings, action.Settings = nil, nil; before != after || !reflect.DeepEqual(got, action) {
		t.Errorf("got %+v", got)
	}
}
