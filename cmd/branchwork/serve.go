package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/branchwork/branchwork/server"
)

func serveCommand() *cobra.Command {
	var (
		address, level string
		embedded       bool
	)
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve environments over gRPC",
		Long:  "Serve environments over gRPC. The address goes to standard output, and a JSON log to standard error.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			threshold, err := zerolog.ParseLevel(level)
			if err != nil {
				return fmt.Errorf("--log-level must be debug, info, warn or error, not %q", level)
			}
			log := zerolog.New(cmd.ErrOrStderr()).Level(threshold).With().Timestamp().Logger()
			if embedded {
				return serveEmbedded(cmd, log)
			}
			return serve(cmd.Context(), cmd, address, log)
		},
	}
	flags := command.Flags()
	flags.StringVar(&address, "listen", "127.0.0.1:7411", "a loopback HOST:PORT, or unix:PATH")
	flags.StringVar(&level, "log-level", "info", "debug, info, warn or error")
	flags.BoolVar(&embedded, "embedded", false, "listen on a private socket, and exit when standard input closes")
	command.MarkFlagsMutuallyExclusive("listen", "embedded")
	return command
}

func serve(ctx context.Context, cmd *cobra.Command, address string, log zerolog.Logger) error {
	listener, err := server.Listen(address)
	if err != nil {
		return err
	}
	defer listener.Close()
	address = server.Address(listener)
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), address); err != nil {
		return err
	}
	log.Info().Str("address", address).Msg("listening")
	return server.Serve(ctx, listener, log)
}

// serveEmbedded serves the parent process, which holds the other end of standard input until it ends in any way.
func serveEmbedded(cmd *cobra.Command, log zerolog.Logger) error {
	dir, err := os.MkdirTemp("", "branchwork")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, cmd.InOrStdin())
		stop()
	}()
	return serve(ctx, cmd, "unix:"+filepath.Join(dir, "socket"), log)
}
