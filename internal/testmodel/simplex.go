package testmodel

import (
	"math"
	"math/big"
	"slices"
)

// exactLP minimises c·x over lower ≤ (x, A x) ≤ upper in rational arithmetic, by a dense simplex method with Bland's
// rule. It has no tolerance and shares no code with the solver. Variables are the columns, then the rows.
type exactLP struct {
	// tableau[r][k] is the rate at which basic[r] changes with nonbasic[k]. The last line is the objective's.
	tableau         [][]big.Rat
	basic, nonbasic []int
	// value satisfies the tableau's equations, and the bounds of nonbasic variables.
	value        []big.Rat
	lower, upper []*big.Rat // nil where infinite
}

// rational is nil for an infinity.
func rational(v float64) *big.Rat { return new(big.Rat).SetFloat64(v) }

func newExactLP(cost []float64, rows [][]float64) *exactLP {
	size := len(cost) + len(rows)
	p := &exactLP{value: make([]big.Rat, size), lower: make([]*big.Rat, size), upper: make([]*big.Rat, size)}
	for v := range size {
		if v < len(cost) {
			p.nonbasic = append(p.nonbasic, v)
		} else {
			p.basic = append(p.basic, v)
		}
	}
	for _, row := range append(slices.Clip(rows), cost) {
		line := make([]big.Rat, len(row))
		for k, a := range row {
			line[k].SetFloat64(a)
		}
		p.tableau = append(p.tableau, line)
	}
	return p
}

// violated returns the bound that v violates, if any, and the direction towards it.
func (p *exactLP) violated(v int) (bound *big.Rat, direction int) {
	switch {
	case p.lower[v] != nil && p.value[v].Cmp(p.lower[v]) < 0:
		return p.lower[v], 1
	case p.upper[v] != nil && p.value[v].Cmp(p.upper[v]) > 0:
		return p.upper[v], -1
	}
	return nil, 0
}

// room is the signed distance from v to its bound in a direction, or nil if there is none.
func (p *exactLP) room(v, direction int) *big.Rat {
	bound := p.lower[v]
	if direction > 0 {
		bound = p.upper[v]
	}
	if bound == nil {
		return nil
	}
	return new(big.Rat).Sub(bound, &p.value[v])
}

// entering finds the lowest nonbasic variable that can move line r in a direction. It is -1 if none can.
func (p *exactLP) entering(r, direction int) int {
	best := -1
	for k, v := range p.nonbasic {
		move := direction * p.tableau[r][k].Sign()
		if move == 0 || best >= 0 && v > p.nonbasic[best] {
			continue
		}
		if room := p.room(v, move); room == nil || room.Sign() != 0 {
			best = k
		}
	}
	return best
}

// shift moves nonbasic[k] by step.
func (p *exactLP) shift(k int, step *big.Rat) {
	var change big.Rat
	for r, v := range p.basic {
		p.value[v].Add(&p.value[v], change.Mul(&p.tableau[r][k], step))
	}
	v := p.nonbasic[k]
	p.value[v].Add(&p.value[v], step)
}

// pivot exchanges basic[r] and nonbasic[k].
func (p *exactLP) pivot(r, k int) {
	var factor, product big.Rat
	solved := p.tableau[r]
	factor.Neg(factor.Inv(&solved[k]))
	solved[k].SetInt64(-1)
	for j := range solved {
		solved[j].Mul(&solved[j], &factor)
	}
	for i, line := range p.tableau {
		if i == r || line[k].Sign() == 0 {
			continue
		}
		factor.Set(&line[k])
		line[k].SetInt64(0)
		for j := range line {
			line[j].Add(&line[j], product.Mul(&factor, &solved[j]))
		}
	}
	p.basic[r], p.nonbasic[k] = p.nonbasic[k], p.basic[r]
}

// becomeFeasible repeatedly moves the lowest violating variable to its bound, and reports whether that succeeds.
func (p *exactLP) becomeFeasible() bool {
	for v := range p.value {
		if p.lower[v] != nil && p.upper[v] != nil && p.lower[v].Cmp(p.upper[v]) > 0 {
			return false
		}
	}
	for v := 0; v < len(p.value); v++ {
		bound, direction := p.violated(v)
		if bound == nil {
			continue
		}
		step := new(big.Rat).Sub(bound, &p.value[v])
		r := slices.Index(p.basic, v)
		k := p.entering(r, direction)
		if k < 0 {
			return false
		}
		p.shift(k, step.Quo(step, &p.tableau[r][k]))
		p.pivot(r, k)
		v = -1
	}
	return true
}

// solve starts from the previous basis.
func (p *exactLP) solve() Status {
	for k, v := range p.nonbasic {
		if bound, _ := p.violated(v); bound != nil {
			p.shift(k, new(big.Rat).Sub(bound, &p.value[v]))
		}
	}
	if !p.becomeFeasible() {
		return Infeasible
	}
	objective := len(p.basic)
	for k := p.entering(objective, -1); k >= 0; k = p.entering(objective, -1) {
		r, step := p.ratioTest(k, -p.tableau[objective][k].Sign())
		if step == nil {
			return Unbounded
		}
		if p.shift(k, step); r >= 0 {
			p.pivot(r, k)
		}
	}
	return Optimal
}

// ratioTest returns the longest step of nonbasic[k] in a direction, or nil, and the line that blocks it, or -1.
func (p *exactLP) ratioTest(k, direction int) (blocking int, step *big.Rat) {
	blocking, step = -1, p.room(p.nonbasic[k], direction)
	for r, v := range p.basic {
		rate := &p.tableau[r][k]
		room := p.room(v, direction*rate.Sign())
		if rate.Sign() == 0 || room == nil {
			continue
		}
		room.Quo(room, rate)
		order := -1
		if step != nil {
			order = direction * room.Cmp(step)
		}
		if order < 0 || order == 0 && blocking >= 0 && v < p.basic[blocking] {
			blocking, step = r, room
		}
	}
	return blocking, step
}

// setBounds gives v the bounds [lower, upper] − shift.
func (p *exactLP) setBounds(v int, lower, upper float64, shift *big.Rat) {
	shifted := func(bound float64) *big.Rat {
		if math.IsInf(bound, 0) {
			return nil
		}
		exact := rational(bound)
		return exact.Sub(exact, shift)
	}
	p.lower[v], p.upper[v] = shifted(lower), shifted(upper)
}

func (p *exactLP) float(v int) float64 {
	x, _ := p.value[v].Float64()
	return x
}
