package main

import (
	"github.com/spf13/cobra"

	client "github.com/branchwork/branchwork/clients/go"
)

func relayCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "relay ADDRESS",
		Short:  "Hold a session with a server for a forked Python process, over standard input and output",
		Hidden: true,
		Args:   oneArgument("address"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return client.Relay(cmd.Context(), args[0], cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
