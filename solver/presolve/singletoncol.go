package presolve

// singletonColumns removes each column whose only entry is in an equation, or which has no cost and lies in a row with
// two sides. Its range widens the sides.
func singletonColumns(p *problem) {
	for j := range p.changedCols() {
		if p.cols.size(j) != 1 {
			continue
		}
		rows, _ := p.col(j)
		i := int(rows[0])
		_, oneSided := p.onlySide(i)
		if (p.equation(i) || p.cost[j] == 0 && !oneSided) && p.solvable(j, i) {
			p.eliminate(j, i, p.lower[j], p.upper[j])
		}
	}
}
