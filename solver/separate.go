package solver

// separate is one round of cuts at a fractional LP solution.
func (s *Solver) separate() phase { return deciding }
