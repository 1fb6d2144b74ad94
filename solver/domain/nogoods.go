package domain

// A nogood is a set of bounds that cannot all hold. It sleeps while two of them, its watches, do not hold, and Undo
// costs it nothing (Moskewicz et al., "Chaff", 2001).

import "slices"

// nogood has at least two literals, on distinct sides. They are never written once it is stored.
type nogood struct {
	literals []literal
	lastUsed int64
}

// watch is literal number at of a nogood, and a node in the list of its side.
type watch struct {
	value          float64
	side, at, next int32
}

func (w *watch) literal() literal { return literal{w.side, w.value} }

// nogoodState numbers the model's clauses first, then the learnt nogoods. Number g has watches 2g and 2g+1.
type nogoodState struct {
	watches []watch
	// first starts each side's list of watches.
	first  []int32
	learnt []nogood
	// fresh lists recent nogoods whose watches may hold already, and so would never wake. recheck asks for a look.
	fresh   []int32
	recheck bool
}

// mostFresh bounds the nogoods that are looked at after each Undo.
const mostFresh = 16

func (s *nogoodState) clone() nogoodState {
	return nogoodState{slices.Clone(s.watches), slices.Clone(s.first), slices.Clone(s.learnt), slices.Clone(s.fresh), s.recheck}
}

func (d *Domain) initNogoods() {
	d.nogoods.first = slices.Repeat([]int32{none}, len(d.bound))
	for g := range d.numClauses() {
		d.nogoods.watchFirstTwo(d.literals(g))
	}
}

func (d *Domain) numClauses() int32 { return int32(len(d.clauseStart) - 1) }

func (d *Domain) literals(g int32) []literal {
	if slot := g - d.numClauses(); slot >= 0 {
		return d.nogoods.learnt[slot].literals
	}
	return d.clauseLiterals[d.clauseStart[g]:d.clauseStart[g+1]]
}

func (s *nogoodState) watchFirstTwo(literals []literal) {
	for at, l := range literals[:2] {
		s.watches = append(s.watches, watch{value: l.value, side: l.side, at: int32(at)})
		s.link(int32(len(s.watches) - 1))
	}
}

func (s *nogoodState) link(id int32) {
	w := &s.watches[id]
	w.next, s.first[w.side] = s.first[w.side], id
}

// visitWatches moves each watch of the side that now holds, or else lets its nogood act.
func (d *Domain) visitWatches(side int32) {
	s := &d.nogoods
	clauses := d.numClauses()
	var cost [2]int // of clauses, and of learnt nogoods
	for from := &s.first[side]; *from != none && !d.failed; {
		id := *from
		w, other := &s.watches[id], &s.watches[id^1]
		spent := &cost[0]
		if id>>1 >= clauses {
			spent = &cost[1]
		}
		*spent += 8
		if !d.holds(w.literal()) || d.excludes(other.literal()) {
			from = &w.next
			continue
		}
		literals := d.literals(id >> 1)
		at, steps := d.openLiteral(literals, int(w.at), int(other.at))
		*spent += 12 + 2*steps
		if at == none {
			d.enforce(id>>1, other.literal())
			from = &w.next
			continue
		}
		*from = w.next
		*w = watch{value: literals[at].value, side: literals[at].side, at: int32(at)}
		s.link(id)
	}
	d.meter.Add(cost[0])
	d.chargeLearning(cost[1])
}

// openLiteral looks round the literals, from the one after start, for one that does not hold and is not skip.
func (d *Domain) openLiteral(literals []literal, start, skip int) (at, steps int) {
	at = start
	for steps = 1; steps < len(literals); steps++ {
		if at++; at == len(literals) {
			at = 0
		}
		if !d.holds(literals[at]) && at != skip {
			return at, steps
		}
	}
	return none, steps
}

// enforce acts on a nogood of which all literals but last hold.
func (d *Domain) enforce(g int32, last literal) {
	switch why := (reason{g, byNogood}); {
	case d.holds(last):
		d.fail(why, literal{})
	case d.integer[last.side>>1] && !d.excludes(last):
		d.push(last.negation(), why)
		if slot := g - d.numClauses(); slot >= 0 {
			d.creditDeductions(&d.nogoods.learnt[slot].lastUsed, 1)
		}
	}
}

// checkFreshNogoods lets the fresh nogoods act, and forgets those whose watches can be relied on.
func (d *Domain) checkFreshNogoods() {
	s := &d.nogoods
	s.recheck = false
	s.fresh = slices.DeleteFunc(s.fresh, func(g int32) bool {
		if !d.holds(s.watches[2*g].literal()) && !d.holds(s.watches[2*g+1].literal()) {
			return true
		}
		literals := d.literals(g)
		open, last := 0, literals[0]
		for _, l := range literals {
			if !d.holds(l) {
				open, last = open+1, l
			}
		}
		d.chargeLearning(10 + 2*len(literals))
		if open <= 1 && !d.failed {
			d.enforce(g, last)
		}
		return false
	})
}
