package solver

// conditionLimits part bases by their condition number into stable, suspicious, unstable and ill-posed ones.
func conditionLimits() [3]float64 { return [3]float64{1e7, 1e10, 1e13} }

// ConditionSample summarises the condition numbers of some optimal bases.
type ConditionSample struct {
	// Counts is by class, from stable to ill-posed.
	Counts  [4]int64
	Largest float64
}

// Add takes in a basis.
func (c *ConditionSample) Add(condition float64) {
	class := 0
	for _, limit := range conditionLimits() {
		if !(condition < limit) {
			class++
		}
	}
	c.Counts[class]++
	c.Largest = max(c.Largest, condition)
}

// Conditions is the sample that Params.ConditionFrequency asks for. It is part of the chronicle.
func (s *Solver) Conditions() ConditionSample { return s.chronicle.conditions }

// sampleCondition looks at an optimal node LP. Like any observation it counts on neither of the solver's clocks.
func (s *Solver) sampleCondition() {
	if every := s.params.ConditionFrequency; every == 0 || !s.chronicle.kept || (s.count.lps-1)%every != 0 {
		return
	}
	began := s.clock.now()
	if condition, err := s.View().BasisCondition(s.clock.monitor); err == nil {
		s.chronicle.conditions.Add(condition)
	}
	s.clock.past -= s.clock.now() - began
}
