package work_test

import (
	"math"
	"testing"

	"github.com/branchwork/branchwork/solver/work"
)

func TestZeroMeterCountsAndNeverStops(t *testing.T) {
	var m work.Meter
	m.Add(3 * work.PollInterval)
	m.Add(4)
	if m.Stopped() || m.Used != 3*work.PollInterval+4 {
		t.Errorf("stopped %v after %d", m.Stopped(), m.Used)
	}
}

func TestMeterPollsOnceAnInterval(t *testing.T) {
	var m work.Meter
	polls := 0
	m.Attach(func() bool { polls++; return polls == 5 })
	for !m.Stopped() {
		m.Add(work.PollInterval / 8)
	}
	if m.Used != 4*work.PollInterval {
		t.Errorf("the fifth poll came at %d", m.Used)
	}
	if m.Add(work.PollInterval); !m.Stopped() || polls != 5 {
		t.Errorf("a stop must last without further polls; there were %d", polls)
	}
	if m.Attach(nil); m.Stopped() {
		t.Error("Attach did not clear the stop")
	}
}

func TestBudget(t *testing.T) {
	m := work.Meter{Used: 50}
	budget, endless := m.Allow(10), m.Allow(math.MaxInt64)
	if m.Add(9); budget.Spent() || budget.Left() != 1 {
		t.Errorf("%d left of 10 after 9", budget.Left())
	}
	if budget.Add(5); !budget.Spent() || budget.Left() != 0 || m.Used != 64 || endless.Spent() {
		t.Errorf("%d left of 10 after 14, and the meter shows %d", budget.Left(), m.Used)
	}
	m.Attach(func() bool { return true })
	if m.Add(work.PollInterval); !endless.Spent() {
		t.Error("a budget must end with its meter")
	}
}

func TestTally(t *testing.T) {
	var tally work.Tally
	tally.Record(10, 1)
	if tally.Record(5, 2); tally != (work.Tally{Calls: 2, Work: 15, Gain: 3}) {
		t.Errorf("got %+v", tally)
	}
}
