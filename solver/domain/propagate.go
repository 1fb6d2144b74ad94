package domain

import "github.com/branchwork/branchwork/solver/clique"

// Propagate deduces bounds until nothing more follows or the meter stops. It reports false if the local box holds no
// solution within the cutoff, and then learns from the failure.
func (d *Domain) Propagate() bool {
	if d.failed {
		return false
	}
	startWork, startLength := d.meter.Used, len(d.trail)
	if d.nogoods.recheck {
		d.checkFreshNogoods()
	}
	for !d.failed {
		if d.applied < len(d.trail) {
			d.applyNext()
			continue
		}
		if d.meter.Stopped() || !d.scanNext() {
			break
		}
	}
	d.tally.Record(d.meter.Used-startWork, len(d.trail)-startLength)
	if d.failed {
		d.learnFromFailure()
	} else if d.settled == len(d.trail) {
		d.quiet = d.applied
	}
	return !d.failed
}

// applyNext tells all propagators about the oldest entry that they have not seen.
func (d *Domain) applyNext() {
	at := d.applied
	d.applied++
	e := d.trail[at]
	d.lowerMargins(&e)
	if d.cliques != nil {
		d.propagateCliques(e.side, at)
	}
	if !d.failed && d.nogoods.first[e.side] != none {
		d.visitWatches(e.side)
	}
}

// propagateCliques makes false every neighbour of the literal that became true at the given position.
func (d *Domain) propagateCliques(side int32, at int) {
	why := reason{int32(at), byClique}
	for _, k := range d.cliques.CliquesOf(clique.Literal(side)) {
		members := d.cliques.Clique(int(k))
		d.meter.Add(6 + 2*len(members))
		for _, member := range members {
			off := literal{int32(member) ^ 1, float64(member & 1)}
			if int32(member) == side || d.holds(off) {
				continue
			}
			if d.excludes(off) {
				d.fail(why, off.negation())
				return
			}
			d.push(off, why)
		}
	}
}

// fail records that the constraint cannot be met. A clique also names its second true literal.
func (d *Domain) fail(why reason, second literal) {
	d.failed = true
	d.exhausted = d.exhausted || d.settled == len(d.trail)
	d.learner.failure, d.learner.second = why, second
	d.checkFailure(why)
}
