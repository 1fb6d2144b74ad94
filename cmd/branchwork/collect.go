package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/branchwork/branchwork/env/dataset"
	"github.com/branchwork/branchwork/env/policy"
)

type collectOptions struct {
	plan                    dataset.Plan
	dir, reward             string
	workers                 int
	decisions, observations []string
	params, generator       []string
	delegate                bool
}

func collectCommand() *cobra.Command {
	o := collectOptions{plan: dataset.DefaultPlan()}
	cmd := &cobra.Command{
		Use:   "collect",
		Short: "Dump trajectories for learning",
		Long: "Dump exactly so many samples as Arrow files. By default strong branching is recorded at 5% of the branchings,\n" +
			"and pseudocosts decide the others. After an interruption the same command resumes.\n" +
			"A FUNCTION is a name, or NAME:OPTION=VALUE,OPTION=VALUE.\n" +
			"A POLICY is a policy file or one of: " + strings.Join(policy.Names(), ", ") + ".",
		Example: "  branchwork collect --instances setcover --samples 100000 --out train\n" +
			"  branchwork collect --instances models/ --samples 50000 --transitions --rate 0 --policy random --out offline",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	flags, p := cmd.Flags(), &o.plan
	flags.StringVar(&p.Instances, "instances", "", "play a family, a model file or a folder of them: `FAMILY_OR_PATH`")
	flags.Int64Var(&p.Samples, "samples", 0, "collect exactly `N` samples")
	flags.Uint64Var(&p.Seed, "seed", 0, "seed instances, solver and agents with `N`")
	flags.IntVar(&o.workers, "workers", 0, "play `N` episodes at once (default: one for each core)")
	flags.StringVar(&o.dir, "out", "", "write to `DIR`, which must be new, empty, or begun by the same command")
	flags.StringVar(&p.Expert, "expert", p.Expert, "record the choices of this `POLICY`")
	flags.Float64Var(&p.Rate, "rate", p.Rate, "ask the expert at this `SHARE` of the decisions")
	flags.StringVar(&p.Policy, "policy", p.Policy, "leave the other decisions to this `POLICY`")
	flags.BoolVar(&p.Transitions, "transitions", false, "record every step, not only the expert's")
	flags.Int64Var(&p.EpisodeSamples, "episode-samples", 0, "leave an episode after `N` samples (default: play it to its end)")
	flags.StringArrayVar(&o.decisions, "decision", []string{p.Decisions[0].Name}, "stop at this kind of decision, a `FUNCTION`; repeatable")
	flags.StringArrayVar(&o.observations, "observation", []string{p.Observations[0].Name}, "record this `FUNCTION`; repeatable")
	flags.StringVar(&o.reward, "reward", p.Reward.Name, "reward each step by this `FUNCTION`; a leading - negates it")
	flags.StringArrayVar(&o.params, "set", nil, "set a parameter of the solver, as `NAME=VALUE` (see: branchwork params)")
	flags.StringArrayVar(&o.generator, "generator", nil, "set a parameter of the family, as `NAME=VALUE` (see: branchwork params FAMILY)")
	flags.BoolVar(&o.delegate, "delegate", false, "have the parent process play the episodes")
	cobra.CheckErr(errors.Join(flags.MarkHidden("delegate"),
		cmd.MarkFlagRequired("instances"), cmd.MarkFlagRequired("samples"), cmd.MarkFlagRequired("out")))
	return cmd
}

func (o *collectOptions) run(cmd *cobra.Command) error {
	if err := o.completePlan(); err != nil {
		return err
	}
	ctx, bar := cmd.Context(), newBar(cmd.ErrOrStderr(), o.plan.Samples, "samples")
	options := dataset.Options{Workers: o.workers, Progress: bar.set}
	if o.delegate {
		options.Remote = dataset.Delegate(cmd.InOrStdin(), cmd.OutOrStdout())
	}
	manifest, err := dataset.Collect(ctx, o.dir, o.plan, options)
	bar.close()
	switch {
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted: the same command resumes")
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG):
		return fmt.Errorf("%w: make room, and the same command resumes", err)
	case err == nil && !o.delegate:
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %d samples from %d episodes, digest %s\n", o.dir, manifest.Samples, manifest.Episodes, manifest.Digest)
	}
	return err
}

func (o *collectOptions) completePlan() error {
	var errs [6]error
	var rewards []dataset.Function
	p := &o.plan
	errs[0] = checkWorkers(o.workers)
	p.Params, errs[1] = splitAssignments("--set", o.params)
	p.Generator, errs[2] = splitAssignments("--generator", o.generator)
	p.Decisions, errs[3] = parseFunctions(o.decisions...)
	p.Observations, errs[4] = parseFunctions(o.observations...)
	rewards, errs[5] = parseFunctions(o.reward)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	p.Reward = rewards[0]
	return nil
}

func checkWorkers(workers int) error {
	const most = 1 << 16
	if workers < 0 || workers > most {
		return fmt.Errorf("--workers must be from 1 to %d, or 0 for one for each core, not %d", most, workers)
	}
	return nil
}

// parseFunctions reads NAME:OPTION=VALUE,OPTION=VALUE.
func parseFunctions(texts ...string) (functions []dataset.Function, err error) {
	for _, text := range texts {
		name, options, given := strings.Cut(text, ":")
		f := dataset.Function{Name: name}
		if given {
			if f.Options, err = splitAssignments(name+":", strings.Split(options, ",")); err != nil {
				return nil, err
			}
		}
		functions = append(functions, f)
	}
	return functions, nil
}
