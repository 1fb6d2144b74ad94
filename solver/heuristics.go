package solver

// improve runs the heuristics that are due at a fractional LP solution.
func (s *Solver) improve() phase { return separating }
