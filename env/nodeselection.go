package env

import (
	"fmt"
	"slices"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/tree"
)

// NodeSelection stops before each node but the root. The action is the id of one open node.
type NodeSelection struct{}

// Name implements Dynamics.
func (n *NodeSelection) Name() string { return "node" }

// Kind implements Dynamics.
func (n *NodeSelection) Kind() solver.Decision { return solver.NodeSelection }

// Declare lists no options.
func (n *NodeSelection) Declare(*param.Table) {}

// AppendActions appends nothing. The environment keeps this action set up to date, since listing it anew would cost
// more than a step.
func (n *NodeSelection) AppendActions(actions []int64, _ *solver.Solver) []int64 { return actions }

// Apply implements Dynamics.
func (n *NodeSelection) Apply(s *solver.Solver, _ []int64, action Action) error {
	if len(action.Indices) != 1 {
		return fmt.Errorf("%w: node selection takes one node, not %d", solver.ErrIllegalAction, len(action.Indices))
	}
	return s.SelectNode(action.Indices[0])
}

// Changes lists the ids that left an ascending set, and those that joined it at its end. Both ascend.
type Changes struct{ Removed, Added []int64 }

// Apply changes the set in place.
func (c *Changes) Apply(ids []int64) []int64 {
	// Each run between two removed ids moves down once.
	kept, from := 0, 0
	move := func(to int) {
		if kept != from {
			copy(ids[kept:], ids[from:to])
		}
		kept, from = kept+to-from, to+1
	}
	for _, id := range c.Removed {
		if at, found := slices.BinarySearch(ids[from:], id); found {
			move(from + at)
		}
	}
	move(len(ids))
	return append(ids[:kept], c.Added...)
}

// openSet is the ids of the open nodes, kept from the tree's events.
type openSet struct {
	ids     []int64
	changes Changes
	seen    int // events
	// unreported is set after a replay, whose changes the agent did not see.
	unreported bool
}

func (o *openSet) follow(events *tree.Log[tree.Event]) {
	added, removed := o.changes.Added[:0], o.changes.Removed[:0]
	for event := range events.From(o.seen) {
		switch event.State {
		case tree.Open:
			added = append(added, event.ID)
		case tree.Visited, tree.Pruned:
			if at, fresh := slices.BinarySearch(added, event.ID); fresh {
				added = slices.Delete(added, at, at+1)
			} else {
				removed = append(removed, event.ID)
			}
		}
	}
	slices.Sort(removed)
	o.seen, o.changes = events.Len(), Changes{removed, added}
	o.ids = o.changes.Apply(o.ids)
}

// report is how the set differs from what the agent last saw.
func (o *openSet) report() *Changes {
	if o.unreported {
		o.changes, o.unreported = Changes{Added: slices.Clone(o.ids)}, false
	}
	return &o.changes
}

func (o *openSet) clone() openSet {
	return openSet{ids: slices.Clone(o.ids), seen: o.seen, unreported: o.unreported}
}
