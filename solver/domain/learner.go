package domain

// What is learnt lives in two bounded pools, of nogoods and of proofs. Learning and the upkeep of both are paid from one
// account. It receives a small share of all work, and the estimated saving each time a learnt constraint acts.

import (
	"slices"

	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/work"
)

// Settings are the parameters of conflict analysis.
type Settings struct {
	Conflicts bool
	// MaxNogoods and MaxProofs bound the pools.
	MaxNogoods, MaxProofs int64
	// Effort is the share of all work that learning may use without any success.
	Effort float64
}

// Declare lists the settings.
func (s *Settings) Declare(t *param.Table) {
	t.Bool(&s.Conflicts, "conflict/enable", true, "Learn constraints from infeasible and cut-off nodes")
	t.Int(&s.MaxNogoods, "conflict/maxstoresize", 4000, 2, 1<<24, "Most learnt nogoods kept")
	t.Int(&s.MaxProofs, "conflict/maxproofs", 100, 2, 1<<16, "Most dual proofs kept")
	t.Float(&s.Effort, "conflict/effort", 0.01, 0, 1, "Share of all work that conflict analysis may use without success")
}

const (
	// openingCredit lets learning show its worth on a small model.
	openingCredit = 200_000
	// What a learnt constraint earns for a failure and for a deduction, in units of the mean work between dead ends.
	failureValue   = 0.3
	deductionValue = 0.02
)

type learner struct {
	scratch
	// failure is the constraint at which propagation last failed; second completes it if it is a clique.
	failure reason
	second  literal

	// deadEnds counts the chances to learn. It is the clock by which constraints age.
	deadEnds int64
	// born is the meter's reading at the start.
	born   int64
	earned float64
	tally  work.Tally
}

func (d *Domain) longestNogood() int { return min(10+len(d.integer)/20, 100) }

func (d *Domain) longestProof() int { return min(30+len(d.integer)/8, 500) }

func (d *Domain) chargeLearning(units int) {
	d.meter.Add(units)
	d.learner.tally.Work += int64(units)
}

// credit pays the account and renews the constraint that earned it.
func (d *Domain) credit(lastUsed *int64, value float64) {
	l := &d.learner
	*lastUsed = l.deadEnds
	l.earned += value * float64(d.meter.Used-l.born-l.tally.Work) / float64(l.deadEnds+20)
}

// creditDeductions pays once for a batch of deductions, since they mostly stand or fall together.
func (d *Domain) creditDeductions(lastUsed *int64, count int) {
	if count > 0 {
		d.credit(lastUsed, deductionValue)
	}
}

func (d *Domain) creditFailure(why reason) {
	switch {
	case why.cause == byRow && d.isProof(why.index):
		d.credit(&d.rows.added[int(why.index)-len(d.rhs)].lastUsed, failureValue)
	case why.cause == byNogood && why.index >= d.numClauses():
		d.credit(&d.nogoods.learnt[why.index-d.numClauses()].lastUsed, failureValue)
	default:
		return
	}
	d.learner.tally.Gain++
}

// beginLearning counts a dead end and, if the account allows, opens a conflict for it. An account that upkeep alone has
// overdrawn shrinks the pools.
func (d *Domain) beginLearning() bool {
	l := &d.learner
	if !d.settings.Conflicts || d.exhausted {
		return false
	}
	l.deadEnds++
	income := openingCredit + l.earned + d.settings.Effort*float64(d.meter.Used-l.born)
	if spent := float64(l.tally.Work); spent > income {
		const patience = 32 // dead ends between two purges
		if spent > 1.1*income && l.deadEnds%patience == 0 {
			d.purgeProofs()
			d.purgeNogoods()
		}
		return false
	}
	l.tally.Calls++
	d.openConflict()
	return true
}

// storeNogood keeps literals that all hold now, latest first.
func (d *Domain) storeNogood(literals []literal) {
	d.checkNogood(literals)
	s := &d.nogoods
	switch len(literals) {
	case 0:
		d.failed, d.exhausted = true, true
	case 1:
		if d.integer[literals[0].side>>1] {
			d.imposeGlobal(literals[0].negation())
			d.credit(new(int64), 1)
		}
	default:
		if int64(len(s.learnt)) >= d.settings.MaxNogoods {
			d.purgeNogoods()
		}
		if len(s.fresh) == mostFresh {
			s.fresh = slices.Delete(s.fresh, 0, 1)
		}
		s.fresh = append(s.fresh, int32(len(s.watches)/2))
		s.learnt = append(s.learnt, nogood{slices.Clone(literals), d.learner.deadEnds})
		s.watchFirstTwo(literals)
		d.chargeLearning(100 + 2*len(literals))
	}
}

func (d *Domain) storeProof(q inequality) {
	r := &d.rows
	if int64(len(r.added)) > d.settings.MaxProofs {
		d.purgeProofs()
	}
	q.side, q.weight = slices.Clone(q.side), slices.Clone(q.weight)
	r.added = append(r.added, addedRow{inequality: q, lastUsed: d.learner.deadEnds})
	if len(d.rhs)+len(r.added) > len(r.margin) {
		r.margin, r.queued = append(r.margin, 0), append(r.queued, false)
	}
	d.linkProof(len(r.added) - 1)
}

func (d *Domain) linkProof(slot int) {
	r := &d.rows
	if r.firstLink == nil {
		r.firstLink = slices.Repeat([]int32{none}, len(d.bound))
	}
	q := r.added[slot]
	for k, side := range q.side {
		r.links = append(r.links, link{int32(len(d.rhs) + slot), r.firstLink[side], q.weight[k]})
		r.firstLink[side] = int32(len(r.links) - 1)
	}
	d.rescanAdded(slot)
	d.chargeLearning(100 + 6*len(q.side))
}

// purgeProofs drops the half of the proofs that has been idle longest.
func (d *Domain) purgeProofs() {
	r := &d.rows
	proofs := r.added[objectiveSlot+1:]
	if len(proofs) == 0 {
		return
	}
	for _, q := range proofs {
		for _, side := range q.side {
			r.firstLink[side] = none
		}
	}
	slices.SortStableFunc(proofs, func(a, b addedRow) int { return int(b.lastUsed - a.lastUsed) })
	r.added = slices.Delete(r.added, len(r.added)-(len(proofs)+1)/2, len(r.added))
	r.queue, r.head = slices.DeleteFunc(slices.Delete(r.queue, 0, r.head), d.isProof), 0
	clear(r.queued[len(d.rhs)+objectiveSlot+1:])
	r.links = r.links[:0]
	for slot := objectiveSlot + 1; slot < len(r.added); slot++ {
		d.linkProof(slot)
	}
	d.forgetReasons(func(why reason) bool { return why.cause == byRow && d.isProof(why.index) })
}

// purgeNogoods drops the half of the learnt nogoods that has been idle longest. The rest keep their watches.
func (d *Domain) purgeNogoods() {
	s, clauses := &d.nogoods, int(d.numClauses())
	if len(s.learnt) == 0 {
		return
	}
	uses := make([]int64, len(s.learnt))
	for slot, g := range s.learnt {
		uses[slot] = g.lastUsed
	}
	slices.Sort(uses)
	median, kept := uses[len(uses)/2], 0
	for _, w := range s.watches {
		s.first[w.side] = none
	}
	for slot, g := range s.learnt {
		if g.lastUsed > median {
			s.learnt[kept] = g
			copy(s.watches[2*(clauses+kept):][:2], s.watches[2*(clauses+slot):])
			kept++
		}
	}
	d.chargeLearning(60*len(s.learnt) + 4*len(s.watches))
	s.learnt, s.watches, s.fresh = slices.Delete(s.learnt, kept, len(s.learnt)), s.watches[:2*(clauses+kept)], s.fresh[:0]
	for id := range s.watches {
		s.link(int32(id))
	}
	d.forgetReasons(func(why reason) bool { return why.cause == byNogood && int(why.index) >= clauses })
}

// forgetReasons leaves unexplained the entries whose constraint has gone or moved.
func (d *Domain) forgetReasons(gone func(reason) bool) {
	for at := d.settled; at < len(d.trail); at++ {
		if e := &d.trail[at]; gone(e.reason) {
			e.cause = byCaller
		}
	}
	d.chargeLearning(3 * (len(d.trail) - d.settled))
}
