package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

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
			input := bufio.NewReader(cmd.InOrStdin())
			job, err := input.ReadBytes('\n')
			if err != nil {
				return err
			}
			// The input ends when the parent does. A signal needs no winding up, and its status tells the parent to retry.
			signal.Reset(os.Interrupt, syscall.SIGTERM)
			ctx, cancel := context.WithCancel(cmd.Context())
			go func() {
				defer cancel()
				_, _ = io.Copy(io.Discard, input)
			}()
			return dataset.PlayJob(ctx, job, cmd.OutOrStdout())
		},
	}
}

func recordCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "record DIR",
		Short:  "Dump the episodes that a Python recorder describes on standard input",
		Hidden: true,
		Args:   oneArgument("directory"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return dataset.Record(args[0], cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
