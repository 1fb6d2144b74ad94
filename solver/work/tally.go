package work

// Tally is one technique's row in the closing statistics.
type Tally struct {
	// Name is the technique's parameter prefix, such as "heuristics/rins".
	Name  string
	Calls int64
	Work  int64
	// Gain counts what the technique achieved, in its own terms: reductions, cuts applied, better solutions.
	Gain int64
}

// Record adds one call.
func (t *Tally) Record(units int64, gain int) {
	t.Calls++
	t.Work += units
	t.Gain += int64(gain)
}
