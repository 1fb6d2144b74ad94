package tree

// State is where a node stands. Those from Branched on say how it ended.
type State uint8

// The states of a node.
const (
	// Open waits to be solved.
	Open State = iota
	// Visited is being solved.
	Visited
	Branched
	// Infeasible had no feasible point. Propagation uses the cutoff, so it may have had some that are too costly.
	Infeasible
	// CutOff had an LP value that reached the cutoff.
	CutOff
	// Feasible had an integral LP solution.
	Feasible
	// Pruned was never visited, as the cutoff fell to its bound.
	Pruned
	// Restarted is a root that a restart replaced.
	Restarted
)

// String is the state as users see it.
func (s State) String() string {
	return [...]string{"open", "visited", "branched", "infeasible", "cutoff", "feasible", "pruned", "restarted"}[s]
}

// Event is a node's move to a new state. Bound and Estimate are as a minimisation, with the model's constant.
type Event struct {
	// ID counts from one, in the order of opening. Parent is zero at a root.
	ID, Parent int64
	// Branching is what sets the node apart from its parent, whose LP gave that column the Value. At a root Col is -1.
	Branching
	Value           float64
	Bound, Estimate float64
	// Pseudocost and Inferences are the means so far for that column and direction.
	Pseudocost, Inferences float32
	// Step is the number of decisions that the agent had answered.
	Step  int64
	Depth int32
	State State
}

// Record is all that is known of a node: its latest event, and more.
type Record struct {
	Event
	// VisitStep is the Step at which it was visited, and Visit its place in the order of visits, from one. They are -1
	// and 0 for a node that never was.
	VisitStep, Visit int64
	// Size counts the nodes of its subtree so far, itself included.
	Size int64
}

// Records turns events into one record for each node. That of node k has index k − 1.
func Records(events *Log[Event]) []Record {
	var records []Record
	visits := int64(0)
	for e := range events.From(0) {
		if e.State == Open {
			records = append(records, Record{VisitStep: -1, Size: 1})
		}
		r := &records[e.ID-1]
		if r.Event = e; e.State == Visited {
			visits++
			r.VisitStep, r.Visit = e.Step, visits
		}
	}
	for k := len(records) - 1; k >= 0; k-- {
		if parent := records[k].Parent; parent > 0 {
			records[parent-1].Size += records[k].Size
		}
	}
	return records
}
