package env_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/instance"
	"github.com/branchwork/branchwork/observation"
)

// An agent that branches on the variable with the best pseudocost score.
func Example() {
	ctx := context.Background()
	family, err := instance.New("cauctions")
	if err != nil {
		log.Fatal(err)
	}
	m, err := family.Instance(1, 0)
	if err != nil {
		log.Fatal(err)
	}

	e := env.New(&env.Branching{})
	var scores observation.Pseudocosts
	t, err := e.Reset(ctx, m)
	for err == nil && !t.Done {
		if err = e.Observe(ctx, &scores); err == nil {
			best := slices.MaxFunc(t.Actions, func(a, b int64) int { return cmp.Compare(scores.Values[a], scores.Values[b]) })
			t, err = e.Step(ctx, env.Pick(best))
		}
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(e.Progress().Status)
	// Output: optimal
}
