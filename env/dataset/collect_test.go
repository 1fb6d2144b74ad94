package dataset

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver/model/modelfile"
	"github.com/branchwork/branchwork/solver/param"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var must = testenv.Must

// smallPlan has episodes of some milliseconds and some dozens of samples.
func smallPlan(t *testing.T, samples int64) Plan {
	t.Helper()
	p := DefaultPlan()
	p.Instances, p.Generator = "cauctions", map[string]string{"n_items": "40", "n_bids": "120"}
	p.Samples, p.Transitions, p.Policy = samples, true, "random"
	bare := testenv.Bare(t)
	p.Params = bare.Table().Texts()
	return p
}

func collect(t *testing.T, plan Plan, options Options) *Dump {
	t.Helper()
	dir := t.TempDir()
	_, err := Collect(t.Context(), dir, plan, options)
	must(t, err)
	d, err := Open(dir)
	must(t, err)
	return d
}

func samplesOf(t *testing.T, d *Dump) (all []*sample) {
	t.Helper()
	specs, err := stripSpecs(d.Arrays)
	must(t, err)
	for _, shard := range d.Shards {
		for s, err := range readTable(filepath.Join(d.Dir, shard.SamplesFile.Name), sampleColumns(specs)) {
			must(t, err)
			all = append(all, s)
		}
	}
	return all
}

// snapshot is the content of every file under dir.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = os.ReadFile(filepath.Join(dir, name))
		}
		files[name] = string(content)
		return err
	}))
	return files
}

func expectError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %v with %q", err, kind, text)
	}
}

func TestContentDependsOnTheArgumentsAlone(t *testing.T) {
	plan := smallPlan(t, shardSamples+300)
	alone := collect(t, plan, Options{Workers: 1})
	if got := len(samplesOf(t, alone)); int64(got) != plan.Samples || len(alone.Shards) != 2 || !alone.Complete {
		t.Fatalf("%d samples in %d shards", got, len(alone.Shards))
	}
	want := snapshot(t, alone.Dir)

	dir := t.TempDir()
	for round, stop := range []int64{1, 400, shardSamples + 100, plan.Samples + 1} {
		ctx, cancel := context.WithCancel(t.Context())
		options := Options{Workers: 2 + 2*round, Progress: func(samples int64) {
			if samples >= stop {
				cancel()
			}
		}}
		if round%2 == 1 {
			options.Remote = PlayJob
		}
		_, err := Collect(ctx, dir, plan, options)
		if cancel(); err != nil && (stop > plan.Samples || !errors.Is(err, context.Canceled)) {
			t.Fatal(err)
		}
		_, err = Open(dir)
		must(t, err)
	}
	if !maps.Equal(snapshot(t, dir), want) {
		t.Error("an interrupted dump differs from an undisturbed one")
	}
	must(t, alone.Replay(t.Context(), ReplayOptions{}))

	small := smallPlan(t, 20)
	first := collect(t, small, Options{})
	if small.Seed++; collect(t, small, Options{}).Digest == first.Digest {
		t.Error("the seed changes nothing")
	}
}

func TestResumingKeepsPlayedEpisodesButNotDamagedOnes(t *testing.T) {
	plan, dir, broken := smallPlan(t, 300), t.TempDir(), errors.New("no more")
	played := 0
	options := Options{Workers: 1, Remote: func(ctx context.Context, job []byte, part io.Writer) error {
		if played++; played == 4 {
			return broken
		}
		return PlayJob(ctx, job, part)
	}}
	_, err := Collect(t.Context(), dir, plan, options)
	expectError(t, err, broken, "")
	must(t, os.Truncate(partPath(filepath.Join(dir, scratchName), 1), 40))
	m, err := Collect(t.Context(), dir, plan, options)
	must(t, err)
	if again := int64(played - 4); again != m.Episodes-2 || m.Digest != collect(t, plan, Options{}).Digest {
		t.Errorf("%d of %d episodes were played on resuming", again, m.Episodes)
	}
}

func TestTransitionsAddUpToTheirEpisodes(t *testing.T) {
	d := collect(t, smallPlan(t, 200), Options{})
	samples := samplesOf(t, d)
	for episode, err := range d.episodes(d.Shards[0]) {
		must(t, err)
		total := episode.ResetReward
		for step, s := range samples[:episode.Samples] {
			last := step == len(episode.Answers)-1
			if total += s.Reward; s.Step != int64(step) || s.Episode != episode.Index || s.Done != (last && episode.Status == "optimal") {
				t.Fatalf("sample %d of %+v: step %d, done %v", step, episode, s.Step, s.Done)
			}
		}
		if samples = samples[episode.Samples:]; total != -float64(episode.Nodes) || total != episode.Return {
			t.Errorf("rewards sum to %v in %+v", total, episode)
		}
	}
}

func TestOnlyTheExpertIsRecordedAndTheMatrixOnce(t *testing.T) {
	plan := smallPlan(t, 40)
	plan.Transitions, plan.Rate, plan.EpisodeSamples = false, 0.5, 4
	d, perEpisode := collect(t, plan, Options{}), map[int64]int{}
	for _, s := range samplesOf(t, d) {
		perEpisode[s.Episode]++
		const edgeValues = 4
		if kept := s.Strips[edgeValues].Kept[0]; !s.Expert || len(s.Scores) != len(s.ActionSet) || (kept > 0) != (perEpisode[s.Episode] > 1) {
			t.Errorf("episode %d, step %d: expert %v, %d edges kept", s.Episode, s.Step, s.Expert, kept)
		}
		if perEpisode[s.Episode] > 4 {
			t.Errorf("episode %d has too many samples", s.Episode)
		}
	}
}

func TestEveryDecisionAndObservationIsDumpedAndReplayed(t *testing.T) {
	plan := smallPlan(t, 6)
	plan.Observations, plan.Params, plan.Rate, plan.Expert = nil, nil, 0.5, "random"
	plan.Reward = Function{"-PrimalDualIntegral", map[string]string{"clock": "work"}}
	for _, o := range observation.All() {
		plan.Observations = append(plan.Observations, Function{Name: observation.Name(o)})
	}
	joint := []Function{{Name: "branch"}, {Name: "node"}, {Name: "cut"}}
	all := [][]Function{joint}
	for _, d := range env.AllDynamics() {
		all = append(all, []Function{{Name: d.Name()}})
	}
	for _, plan.Decisions = range all {
		d := collect(t, plan, Options{})
		must(t, d.Replay(t.Context(), ReplayOptions{}))
		for _, array := range d.Arrays {
			if array.Kind == tableKind && len(array.Features) == 0 {
				t.Fatalf("%s has no feature names", array.Name)
			}
		}
	}
}

func TestFilesArePlayedInTurnAndKnownByContent(t *testing.T) {
	folder, plan := t.TempDir(), smallPlan(t, 60)
	for name, bids := range map[string]int{"a.mps": 150, "b.lp.gz": 160} {
		must(t, modelfile.Write(filepath.Join(folder, name), testenv.Generate(t, "cauctions", testenv.Settings{"n_items": 50, "n_bids": bids})))
	}
	must(t, os.WriteFile(filepath.Join(folder, "notes.txt"), nil, 0o600))
	plan.Instances, plan.Generator, plan.EpisodeSamples = folder, nil, 10
	d := collect(t, plan, Options{})
	for episode, err := range d.episodes(d.Shards[0]) {
		if must(t, err); episode.Instance != []string{"a.mps", "b.lp.gz"}[episode.Index%2] {
			t.Errorf("episode %d is on %s", episode.Index, episode.Instance)
		}
	}
	plan.Instances = filepath.Join(t.TempDir(), "moved")
	must(t, os.Rename(folder, plan.Instances))
	if collect(t, plan, Options{Remote: PlayJob}).Digest != d.Digest {
		t.Error("the folder's name, or playing elsewhere, changed the content")
	}
	must(t, d.Replay(t.Context(), ReplayOptions{Folder: plan.Instances}))

	must(t, os.WriteFile(filepath.Join(plan.Instances, "a.mps"), []byte("nonsense"), 0o600))
	expectError(t, d.Replay(t.Context(), ReplayOptions{Folder: plan.Instances}), ErrDamaged, "a.mps")
	out := filepath.Join(t.TempDir(), "dump")
	if _, err := Collect(t.Context(), out, plan, Options{}); err == nil || !strings.Contains(err.Error(), "a.mps:1") {
		t.Error(err)
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("a dump of a malformed file was begun")
	}
}

func TestInstancesWithoutDecisionsEndTheCollection(t *testing.T) {
	plan := smallPlan(t, 1)
	plan.Instances, plan.Generator = filepath.Join(t.TempDir(), "easy.lp"), nil
	must(t, os.WriteFile(plan.Instances, []byte("min x\nst c: x >= 1\nend"), 0o600))
	_, err := Collect(t.Context(), t.TempDir(), plan, Options{})
	expectError(t, err, ErrBarren, "20 episodes")
}

func TestAnOccupiedDirectoryIsLeftAlone(t *testing.T) {
	plan := smallPlan(t, 10)
	d := collect(t, plan, Options{})
	before := snapshot(t, d.Dir)
	for text, change := range map[string]func(*Plan){
		"samples is 10 there and 11 here": func(p *Plan) { p.Samples++ },
		"seed is 0 there and 1 here":      func(p *Plan) { p.Seed++ },
		"params limits/nodes":             func(p *Plan) { p.Params["limits/nodes"] = "7" },
		"generator n_bids":                func(p *Plan) { p.Generator["n_bids"] = "121" },
		"policy name":                     func(p *Plan) { p.Policy = "mostinf" },
	} {
		other := smallPlan(t, 10)
		change(&other)
		_, err := Collect(t.Context(), d.Dir, other, Options{})
		expectError(t, err, ErrRefused, text)
	}
	plan.Params["limits/nodes"] = "-1" // the default, spelled out
	_, err := Collect(t.Context(), d.Dir, plan, Options{Progress: func(int64) {
		_, err := Collect(t.Context(), d.Dir, plan, Options{})
		expectError(t, err, ErrRefused, "another process")
	}})
	if must(t, err); !maps.Equal(before, snapshot(t, d.Dir)) {
		t.Error("the dump changed")
	}

	must(t, os.Remove(filepath.Join(d.Dir, manifestName)))
	_, err = Collect(t.Context(), d.Dir, plan, Options{})
	expectError(t, err, ErrRefused, "neither empty nor a dump")
}

func TestBadPlansAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	dir := t.TempDir()
	for text, change := range map[string]func(*Plan){
		"at least 1":          func(p *Plan) { p.Samples = 0 },
		"from 0 to 1":         func(p *Plan) { p.Rate = 1.5 },
		"gives no samples":    func(p *Plan) { p.Rate, p.Transitions = 0, false },
		"use limits/work":     func(p *Plan) { p.Params["limits/time"] = "60" },
		"use Work":            func(p *Plan) { p.Reward.Name = "-SolvingTime" },
		"clock=work":          func(p *Plan) { p.Reward.Name = "DualIntegral" },
		`unknown reward "Fun`: func(p *Plan) { p.Reward.Name = "Fun" },
		"unknown decision":    func(p *Plan) { p.Decisions[0].Name = "leap" },
		"named twice":         func(p *Plan) { p.Observations = append(p.Observations, p.Observations...) },
		"answers none":        func(p *Plan) { p.Expert = "dfs" },
		"unknown policy":      func(p *Plan) { p.Policy = "wisest" },
		"neither a family":    func(p *Plan) { p.Instances = "tsp" },
		"holds no .mps":       func(p *Plan) { p.Instances, p.Generator = dir, nil },
	} {
		plan := smallPlan(t, 1)
		change(&plan)
		_, err := Collect(t.Context(), dir, plan, Options{})
		expectError(t, err, param.ErrInvalid, text)
	}
	if files := snapshot(t, dir); len(files) > 1 {
		t.Error(files)
	}
}
