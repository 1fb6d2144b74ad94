package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/branchwork/branchwork/env/dataset"
)

// inspection is what `inspect --json` prints.
type inspection struct {
	Samples       int64  `json:"samples"`
	Episodes      int64  `json:"episodes"`
	Complete      bool   `json:"complete"`
	Digest        string `json:"digest"`
	Format        int    `json:"format"`
	SolverVersion string `json:"solver_version"`
	Shards        int    `json:"shards"`
	dataset.Summary
	Arrays    []dataset.Array   `json:"arrays"`
	Arguments dataset.Arguments `json:"arguments"`
}

func inspectCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "inspect DIR",
		Short: "Check a dump's files and summarise it",
		Args:  oneArgument("directory"),
		RunE: func(cmd *cobra.Command, args []string) error {
			d, err := dataset.Open(args[0])
			if err != nil {
				return err
			}
			summary, err := d.Summarize()
			if err != nil {
				return err
			}
			found := inspection{d.Samples, d.Episodes, d.Complete, d.Digest, d.Format, d.SolverVersion, len(d.Shards), summary, d.Arrays, d.Arguments}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(found)
			}
			return found.print(cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func (i inspection) print(out io.Writer) error {
	w, a := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), i.Arguments
	var statuses, decisions, arrays []string
	for _, status := range slices.Sorted(maps.Keys(i.Statuses)) {
		statuses = append(statuses, fmt.Sprintf("%d %s", i.Statuses[status], status))
	}
	for _, decision := range a.Decisions {
		decisions = append(decisions, decision.Name)
	}
	for _, array := range i.Arrays {
		arrays = append(arrays, array.Name)
	}
	fmt.Fprintf(w, "samples\t%d\ncomplete\t%t\n", i.Samples, i.Complete)
	fmt.Fprintf(w, "episodes\t%d on %d instances: %s\n", i.Episodes, i.Instances, strings.Join(statuses, ", "))
	fmt.Fprintf(w, "steps\t%d, with %d nodes\ndecisions\t%q\n", i.Steps, i.Nodes, decisions)
	if a.Recorded {
		fmt.Fprintln(w, "agent\trecorded from Python")
	} else {
		fmt.Fprintf(w, "agent\t%q at the rate %g, otherwise %q\n", a.Expert.Name, a.Rate, a.Policy.Name)
	}
	fmt.Fprintf(w, "arrays\t%q\nsize\t%d bytes in %d shards, %d a sample\n", arrays, i.Bytes, i.Shards, i.Bytes/max(i.Samples, 1))
	fmt.Fprintf(w, "written by\tsolver %s, in format %d\ndigest\t%s\n", i.SolverVersion, i.Format, i.Digest)
	return w.Flush()
}
