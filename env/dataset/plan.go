package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/policy"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/reward"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// Plan says what to collect.
type Plan struct {
	// Instances is a family's name, a model file or a folder of them. Generator has the family's parameters.
	Instances string
	Generator map[string]string
	// Samples is how many to collect, and EpisodeSamples, unless it is 0, how many end an episode.
	Samples, EpisodeSamples int64
	Seed                    uint64

	Decisions, Observations []Function
	// Reward is negated if its name begins with "-".
	Reward Function
	// Expert answers the share Rate of the decisions, and Policy the others. Each is a name or a file.
	Expert, Policy string
	Rate           float64
	// Transitions makes every step a sample, not only the expert's.
	Transitions bool
	// Params has the solver's parameters.
	Params map[string]string
}

// DefaultPlan is the sampling scheme of Gasse et al. It lacks only Instances and Samples.
func DefaultPlan() Plan {
	return Plan{
		Decisions: []Function{{Name: "branch"}}, Observations: []Function{{Name: "NodeBipartite"}}, Reward: Function{Name: "-NNodes"},
		Expert: policy.Strong, Policy: "pscost", Rate: 0.05,
	}
}

// resolve checks the plan, fills in every default and identifies every file. It also returns the instances' folder.
func (p Plan) resolve() (a Arguments, folder string, err error) {
	switch {
	case p.Samples < 1:
		return a, "", invalid("the number of samples must be at least 1")
	case p.EpisodeSamples < 0:
		return a, "", invalid("the number of samples an episode must not be negative")
	case !(0 <= p.Rate && p.Rate <= 1):
		return a, "", invalid("the expert's rate must be from 0 to 1, not %v", p.Rate)
	case p.Rate == 0 && !p.Transitions:
		return a, "", invalid("at the rate 0 the expert gives no samples: raise it, or collect transitions")
	}
	a = Arguments{
		Samples: p.Samples, EpisodeSamples: p.EpisodeSamples, Seed: p.Seed, Decisions: p.Decisions, Observations: p.Observations,
		Reward: p.Reward, Rate: p.Rate, Transitions: p.Transitions, Params: p.Params,
	}
	s, err := newStage(a)
	if err != nil {
		return a, "", err
	}
	a.Decisions, a.Observations, a.Reward, a.Params = s.decisions, s.observations, s.reward, s.env.Params.Table().Texts()
	if s.env.Params.Limits.Seconds != solver.DefaultParams().Limits.Seconds {
		return a, "", invalid("limits/time would make the content depend on the machine: use limits/work, about 1e9 a second")
	}
	if a.Expert, err = describePolicy(p.Expert); err != nil {
		return a, "", err
	}
	if p.Rate > 0 && policy.Decisions(p.Expert)&s.kinds == 0 {
		return a, "", invalid("the expert %q answers none of these kinds of decision", p.Expert)
	}
	if a.Policy, err = describePolicy(p.Policy); err != nil {
		return a, "", err
	}
	folder, err = a.findInstances(p.Instances, p.Generator)
	return a, folder, err
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", param.ErrInvalid, fmt.Sprintf(format, args...))
}

func describePolicy(name string) (File, error) {
	if slices.Contains(policy.Names(), name) {
		return File{Name: name}, nil
	}
	if _, err := policy.New(name); err != nil {
		return File{}, err
	}
	return describeFile(name)
}

// mixture loads the two policies. Files are looked for at the given paths.
func (a Arguments) mixture(expertPath, policyPath string) (policy.Policy, error) {
	expert, err := policy.New(expertPath)
	if err != nil {
		return nil, err
	}
	other, err := policy.New(policyPath)
	return policy.Mixture(expert, other, a.Rate), err
}

// stage is an environment with its observations, for one episode.
type stage struct {
	env        *env.Environment
	kinds      solver.Decision
	extractors []observation.Extractor
	// These have all their options, defaults included.
	decisions, observations []Function
	reward                  Function
}

func newStage(a Arguments) (*stage, error) {
	s := new(stage)
	dynamics, decisions, err := build("decision", a.Decisions, env.NewDynamics)
	if err != nil {
		return nil, err
	}
	if len(dynamics) == 0 {
		return nil, invalid("there must be a kind of decision")
	}
	for _, d := range dynamics {
		s.kinds |= d.Kind()
	}
	s.env, s.decisions = env.New(dynamics...), decisions
	if s.extractors, s.observations, err = build("observation", a.Observations, observation.New); err != nil {
		return nil, err
	}
	if !a.Recorded {
		if s.env.Reward, s.reward, err = buildReward(a.Reward); err != nil {
			return nil, err
		}
	}
	return s, s.env.Params.Table().SetTexts(a.Params)
}

// build makes the named functions and gives them their options.
func build[T interface{ Declare(*param.Table) }](kind string, wanted []Function, named func(string) T) ([]T, []Function, error) {
	var built []T
	var resolved []Function
	for k, f := range wanted {
		made := named(f.Name)
		if any(made) == nil {
			return nil, nil, invalid("unknown %s %q", kind, f.Name)
		}
		if slices.ContainsFunc(wanted[:k], func(other Function) bool { return other.Name == f.Name }) {
			return nil, nil, invalid("the %s %s is named twice", kind, f.Name)
		}
		var options param.Table
		made.Declare(&options)
		options.Reset()
		if err := options.SetTexts(f.Options); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		built, resolved = append(built, made), append(resolved, Function{f.Name, options.Texts()})
	}
	return built, resolved, nil
}

func buildReward(f Function) (reward.Function, Function, error) {
	name, negated := strings.CutPrefix(f.Name, "-")
	specs, resolved, err := build("reward", []Function{{name, f.Options}}, reward.New)
	if err != nil {
		return nil, f, err
	}
	f.Options = resolved[0].Options
	if integral, ok := specs[0].(*reward.Integral); ok && integral.Clock != reward.WorkClock {
		return nil, f, invalid("an integral over seconds would make the content depend on the machine: use %s:clock=work", f.Name)
	}
	if name == "SolvingTime" || name == "TotalTime" {
		return nil, f, invalid("the reward %s would make the content depend on the machine: use Work", name)
	}
	if negated {
		return reward.Scale(-1, specs[0].Reward), f, nil
	}
	return specs[0].Reward, f, nil
}
