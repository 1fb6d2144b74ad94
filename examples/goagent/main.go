// Command goagent plays one episode in which it chooses every node and every branching variable.
//
//	go run ./examples/goagent [-server ADDRESS] [FILE]
//
// With -server the solver runs there, and otherwise in this process. The episode is the same.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	client "github.com/branchwork/branchwork/clients/go"
	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/instance"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

func main() {
	server := flag.String("server", "", "the address of a `branchwork serve`")
	flag.Parse()
	if err := run(context.Background(), *server, flag.Arg(0), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, server, file string, out io.Writer) error {
	m, err := load(file)
	if err != nil {
		return err
	}
	decisions := []env.Dynamics{&env.Branching{}, &env.NodeSelection{}}
	var e env.Interface = env.New(decisions...)
	if server != "" {
		session, err := client.Dial(ctx, server)
		if err != nil {
			return err
		}
		defer session.Close()
		e = session.New(decisions...)
	}
	steps, err := play(ctx, e, m)
	if err != nil {
		return err
	}
	p := e.Progress()
	fmt.Fprintf(out, "%v: objective %.10g after %d steps, %d nodes and %d units of work\n", p.Status, p.PrimalBound, steps, p.Nodes, p.Work)
	return nil
}

// load reads the file or, without one, generates an auction.
func load(file string) (*model.Model, error) {
	if file != "" {
		return modelfile.Read(file)
	}
	family, err := instance.New("cauctions")
	if err != nil {
		return nil, err
	}
	return family.Instance(1, 0)
}

// play takes the node with the least bound, and the variable with the best pseudocost score.
func play(ctx context.Context, e env.Interface, m *model.Model) (steps int, err error) {
	var (
		scores observation.Pseudocosts
		open   observation.OpenNodes
	)
	t, err := e.Reset(ctx, m)
	for ; err == nil && !t.Done; steps++ {
		var seen observation.Extractor = &scores
		merit := func(col int64) float64 { return scores.Values[col] }
		if t.Decision == "node" {
			seen, merit = &open, func(id int64) float64 { return -open.Nodes.Row(id)[observation.OpenBound] }
		}
		if err := e.Observe(ctx, seen); err != nil {
			return steps, err
		}
		best := slices.MaxFunc(t.Actions, func(a, b int64) int { return cmp.Compare(merit(a), merit(b)) })
		t, err = e.Step(ctx, env.Pick(best))
	}
	return steps, err
}
