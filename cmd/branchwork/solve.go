package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/branchwork/branchwork/env/policy"
	"github.com/branchwork/branchwork/env/policy/network"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

type solveOptions struct {
	relax, json             bool
	sense, timeLimit        string
	seed                    uint64
	assignments             []string
	startFile, solutionFile string
	policyFile              string
}

func solveCommand() *cobra.Command {
	var o solveOptions
	cmd := &cobra.Command{
		Use:   "solve FILE",
		Short: "Solve the model in an MPS or LP file",
		Long: "Solve the model in an MPS or LP file, plain or gzipped.\n" +
			"Ctrl-C ends the search and reports the best solution so far.",
		Example: "  branchwork solve model.mps.gz --time-limit 60 --set limits/gap=0.01 --solution model.sol",
		Args:    oneArgument("model file"),
		RunE:    func(cmd *cobra.Command, args []string) error { return o.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.relax, "relax", false, "drop integrality and solve the LP")
	flags.StringVar(&o.sense, "sense", "", "optimise in this direction, `min|max`, whatever the file says")
	flags.StringVar(&o.timeLimit, "time-limit", "", "stop after `S` seconds")
	flags.Uint64Var(&o.seed, "seed", 0, "seed the solver's random choices with `N`")
	flags.StringArrayVar(&o.assignments, "set", nil, "set a parameter, as `NAME=VALUE` (see: branchwork params)")
	flags.StringVar(&o.startFile, "start", "", "start from the solution in `FILE`")
	flags.StringVar(&o.solutionFile, "solution", "", "write the best solution to `FILE`")
	flags.StringVar(&o.policyFile, "policy", "", "branch with the trained network in `FILE`; its time counts as the solver's")
	flags.BoolVar(&o.json, "json", false, "print the result as one JSON object")
	return cmd
}

func (o *solveOptions) run(cmd *cobra.Command, path string) error {
	params, err := o.params(cmd)
	if err != nil {
		return err
	}
	if err := o.checkSolutionFile(path); err != nil {
		return err
	}
	var trained *network.Network
	if cmd.Flags().Changed("policy") {
		if trained, err = network.Read(o.policyFile); err != nil {
			return fmt.Errorf("--policy: %w", err)
		}
	}
	m, err := o.load(cmd, path)
	if err != nil {
		return err
	}
	s := solver.New(m, params, o.seed)
	if err := o.addStart(s, m); err != nil {
		return err
	}
	if !o.json {
		printModel(cmd.OutOrStdout(), path, m)
	}
	progress := newProgress(cmd.Context(), cmd.ErrOrStderr())
	failure := policy.Solve(s, trained, progress)
	progress.finish(s.Stats())
	// A solution is checked when it is found, so it is worth keeping even if the search fails later.
	saved := o.saveSolution(cmd, m, s.Solution())
	if failure != nil {
		return failure
	}
	report := printReport
	if o.json {
		report = printJSON
	}
	if err := report(cmd.OutOrStdout(), s); err != nil {
		return err
	}
	return saved
}

func (o *solveOptions) params(cmd *cobra.Command) (solver.Params, error) {
	params := solver.DefaultParams()
	assignments := o.assignments
	if cmd.Flags().Changed("time-limit") {
		assignments = append(assignments, "limits/time="+o.timeLimit)
	}
	err := assign(params.Table(), assignments)
	return params, err
}

// checkSolutionFile finds, before a long solve, the usual reasons why its solution cannot be saved.
func (o *solveOptions) checkSolutionFile(modelFile string) error {
	if o.solutionFile == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(o.solutionFile)); err != nil {
		return fmt.Errorf("--solution: %w", err)
	}
	if target, err := os.Stat(o.solutionFile); err == nil {
		if source, _ := os.Stat(modelFile); target.IsDir() || os.SameFile(source, target) {
			return fmt.Errorf("--solution: %s is a folder or the model itself", o.solutionFile)
		}
	}
	return nil
}

func (o *solveOptions) load(cmd *cobra.Command, path string) (*model.Model, error) {
	options := []modelfile.Option{modelfile.WithWarnings(func(message string) { warn(cmd, message) })}
	switch o.sense {
	case "":
	case "min":
		options = append(options, modelfile.WithSense(model.Minimize))
	case "max":
		options = append(options, modelfile.WithSense(model.Maximize))
	default:
		return nil, fmt.Errorf("--sense must be min or max, not %q", o.sense)
	}
	m, err := modelfile.Read(path, options...)
	if err == nil && o.relax {
		m = m.Relaxed()
	}
	return m, err
}

func (o *solveOptions) addStart(s *solver.Solver, m *model.Model) error {
	if o.startFile == "" {
		return nil
	}
	x, err := modelfile.ReadSolution(o.startFile, m)
	if err != nil {
		return err
	}
	if err := s.AddSolution(x); err != nil {
		return fmt.Errorf("%s: %w", o.startFile, err)
	}
	return nil
}

func (o *solveOptions) saveSolution(cmd *cobra.Command, m *model.Model, x []float64) error {
	switch {
	case o.solutionFile == "":
		return nil
	case x == nil:
		warn(cmd, "there is no solution, so "+o.solutionFile+" was not written")
		return nil
	}
	return modelfile.WriteSolution(o.solutionFile, m, x)
}

func warn(cmd *cobra.Command, message string) { cmd.PrintErrln("branchwork: warning:", message) }
