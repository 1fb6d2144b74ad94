// Package work is the solver's deterministic clock.
//
// Every loop charges the operations it performs. Weights are chosen so that a unit is about a nanosecond on a current
// core, but a count never depends on the machine.
package work

// PollInterval is the work between two looks at the outside world: about a millisecond.
const PollInterval = 1 << 20

// Meter counts work and says when to stop. The zero value counts and never stops.
type Meter struct {
	// Used is the work charged so far.
	Used int64

	nextPoll int64
	stopped  bool
	poll     func() bool
}

// Attach makes the meter ask poll, about every PollInterval, whether to stop. It clears an earlier stop.
func (m *Meter) Attach(poll func() (stop bool)) {
	m.poll, m.stopped = poll, false
}

// Add charges work.
func (m *Meter) Add(units int) { m.Used += int64(units) }

// Stopped reports whether the computation must be abandoned. It is cheap, long loops must call it, and once true it
// stays true.
func (m *Meter) Stopped() bool {
	if m.Used >= m.nextPoll {
		m.ask()
	}
	return m.stopped
}

func (m *Meter) ask() {
	m.nextPoll = m.Used + PollInterval
	if !m.stopped && m.poll != nil {
		m.stopped = m.poll()
	}
}

// Budget is an allowance of work on a meter.
type Budget struct {
	*Meter
	end int64
}

// Allow starts a budget of the given size.
func (m *Meter) Allow(units int64) Budget { return Budget{m, m.Used + min(units, 1<<62)} }

// Left is the work that remains.
func (b Budget) Left() int64 { return max(b.end-b.Used, 0) }

// Spent reports whether the allowance is used up or the meter has stopped.
func (b Budget) Spent() bool { return b.Stopped() || b.Used >= b.end }
