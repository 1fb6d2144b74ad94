// Command branchwork solves mixed-integer linear programs, generates them, and serves their solves as environments.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/branchwork/branchwork/solver/param"
)

func main() {
	// The first signal asks the command to wind up. A second one has its usual effect.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "branchwork:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "branchwork",
		Short:         "A MILP solver whose decisions are steps for an agent",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(solveCommand(), serveCommand(), generateCommand(), paramsCommand(), relayCommand())
	root.AddCommand(collectCommand(), inspectCommand(), replayCommand(), playCommand(), recordCommand())
	return root
}

// oneArgument is cobra.ExactArgs(1) with a message that says what is wanted.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one %s, and got %d arguments", cmd.Name(), what, len(args))
		}
		return nil
	}
}

// assign applies the values of --set.
func assign(table *param.Table, assignments []string) error {
	values, err := splitAssignments("--set", assignments)
	if err != nil {
		return err
	}
	return table.SetTexts(values)
}

// splitAssignments reads NAME=VALUE. Of two with the same name the later counts.
func splitAssignments(flag string, assignments []string) (map[string]string, error) {
	values := make(map[string]string, len(assignments))
	for _, assignment := range assignments {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, fmt.Errorf("%s takes NAME=VALUE, not %q", flag, assignment)
		}
		values[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return values, nil
}
