package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/branchwork/branchwork/env/dataset"
)

// The commands of this file are for the Python package, which runs them as its children.

func playCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "play",
		Short:  "Play the job of `collect --delegate` on standard input, and print its part",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			job, err := io.ReadAll(cmd.InOrStdin())
			if err != nil {
				return err
			}
			return dataset.PlayJob(cmd.Context(), job, cmd.OutOrStdout())
		},
	}
}
