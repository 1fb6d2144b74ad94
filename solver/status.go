package solver

// Status is how a solve ended.
type Status uint8

// The statuses. Those from TimeLimit on leave the model unsolved.
const (
	Unsolved Status = iota
	Optimal
	Infeasible
	Unbounded
	TimeLimit
	WorkLimit
	NodeLimit
	GapLimit
	MemoryLimit
	// ObjectiveLimit means that no solution is better than limits/objective.
	ObjectiveLimit
	// CutLimit ends a Gomory loop that has had all its cuts, or finds no safe one.
	CutLimit
	Interrupted
)

// String is the status as users see it.
func (s Status) String() string {
	return [...]string{
		"unsolved", "optimal", "infeasible", "unbounded",
		"time_limit", "work_limit", "node_limit", "gap_limit", "memory_limit", "objective_limit", "cut_limit", "interrupted",
	}[s]
}

// Solved reports whether the status is a verdict on the model.
func (s Status) Solved() bool { return s == Optimal || s == Infeasible || s == Unbounded }
