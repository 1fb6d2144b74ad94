package presolve

// Equations with integer columns and coefficients also hold modulo 2, where even terms vanish. Gauss–Jordan elimination
// over GF(2) may then leave 0 ≡ 1, or the parity of one binary column, or of the sum of two.

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// maxParityBits limits the dense system, rows times columns.
const maxParityBits = 1 << 26

// paritySystem has one bit set for each equation. Bit 0 is the right-hand side and bit k+1 stands for cols[k]. Columns
// that are not binary come last and are eliminated first.
type paritySystem struct {
	cols      []int
	equations []*big.Int
}

func solveParities(p *problem) {
	system := p.paritySystem()
	for r, pivotRow := range system.equations {
		pivot := pivotRow.BitLen() - 1
		if pivot == 0 {
			p.verdict = Infeasible
		}
		if p.spent() {
			return
		}
		for other, row := range system.equations {
			if pivot > 0 && other != r && row.Bit(pivot) == 1 {
				row.Xor(row, pivotRow)
				p.meter.Add(20 + pivot/64)
			}
		}
		p.meter.Add(3 * len(system.equations))
	}
	for _, row := range system.equations {
		odd := float64(row.Bit(0))
		cols := system.fewColumns(row)
		switch {
		case slices.ContainsFunc(cols, func(j int) bool { return !p.binary(j) }):
		case len(cols) == 1:
			p.fix(cols[0], odd)
		case len(cols) == 2:
			p.link(cols[1], cols[0], odd, 1-odd)
		}
	}
}

// fewColumns lists the columns of an equation that has at most two.
func (s paritySystem) fewColumns(row *big.Int) []int {
	var cols []int
	for w, word := range row.Bits() {
		for ; word != 0; word &= word - 1 {
			if bit := w*bits.UintSize + bits.TrailingZeros(uint(word)); bit > 0 {
				if len(cols) == 2 {
					return nil
				}
				cols = append(cols, s.cols[bit-1])
			}
		}
	}
	return cols
}

func isOdd(a float64) bool { return int64(a)&1 == 1 }

// parityRow reports whether row i is an integer equation with an even term. Without one, its parity says little.
func (p *problem) parityRow(i int) bool {
	inexact := func(a float64) bool { return a != math.Trunc(a) || math.Abs(a) > maxExact }
	// Against a large side, the checker accepts an error of 1.
	if !p.equation(i) || inexact(p.rowLower[i]) || feasibilityTol(p.rowLower[i])+p.sideNoise[i] > 0.1 {
		return false
	}
	cols, values := p.row(i)
	return p.allInteger(cols) && !slices.ContainsFunc(values, inexact) &&
		slices.ContainsFunc(values, func(a float64) bool { return !isOdd(a) })
}

func (p *problem) paritySystem() paritySystem {
	var rows, binaries, others []int
	bit := make([]int32, len(p.cost))
	for i := range p.all(&p.rows) {
		if !p.parityRow(i) || len(rows)*(len(binaries)+len(others)) > maxParityBits {
			continue
		}
		rows = append(rows, i)
		cols, values := p.row(i)
		for k, j := range cols {
			if !isOdd(values[k]) || bit[j] != 0 {
				continue
			}
			if bit[j] = 1; p.binary(int(j)) {
				binaries = append(binaries, int(j))
			} else {
				others = append(others, int(j))
			}
		}
	}
	system := paritySystem{cols: slices.Concat(binaries, others)}
	for k, j := range system.cols {
		bit[j] = int32(k + 1)
	}
	for _, i := range rows {
		equation := big.NewInt(int64(p.rowLower[i]) & 1)
		cols, values := p.row(i)
		for k, j := range cols {
			if isOdd(values[k]) {
				equation.SetBit(equation, int(bit[j]), 1)
			}
		}
		p.meter.Add(len(cols) * (20 + len(system.cols)/256))
		system.equations = append(system.equations, equation)
	}
	return system
}
