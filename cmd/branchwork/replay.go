package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/branchwork/branchwork/env/dataset"
)

func replayCommand() *cobra.Command {
	var options dataset.ReplayOptions
	cmd := &cobra.Command{
		Use:   "replay DIR",
		Short: "Play a dump's episodes again and check them",
		Long:  "Take the stored actions again, and compare action sets, observations, scores, rewards and outcomes with the dump.",
		Args:  oneArgument("directory"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkWorkers(options.Workers); err != nil {
				return err
			}
			d, err := dataset.Open(args[0])
			if err != nil {
				return err
			}
			bar := newBar(cmd.ErrOrStderr(), d.Episodes, "episodes")
			bar.set(0)
			options.Progress = bar.set
			err = d.Replay(cmd.Context(), options)
			if bar.close(); err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "%s: %d episodes with %d samples replay as they were dumped\n", d.Dir, d.Episodes, d.Samples)
			}
			return err
		},
	}
	cmd.Flags().IntVar(&options.Workers, "workers", 0, "replay `N` shards at once (default: one for each core)")
	cmd.Flags().StringVar(&options.Folder, "instances", "", "find the instance files in `DIR`, if they have moved")
	return cmd
}
