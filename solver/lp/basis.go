package lp

import "encoding/binary"

// Basis is a compact, immutable record of a basis, for a later warm start. It lists the basic columns, those at their
// upper bound and the tight rows by id, so it stays usable when rows come and go. Each entry is a varint of the distance
// from the last, with the status in its two low bits; a zero byte separates columns from rows.
type Basis string

// Basis records the current basis.
func (p *LP) Basis() Basis {
	buffer, last := p.bytes[:0], int64(-1)
	put := func(id int64, status BasisStatus) {
		buffer, last = binary.AppendUvarint(buffer, uint64(id-last)<<2|uint64(status)), id
	}
	for j, l := range p.colLines {
		if l.status == Basic || (l.status == AtUpper && p.lower[j] < p.upper[j]) {
			put(int64(j), l.status)
		}
	}
	buffer, last = append(buffer, 0), -1
	for i, l := range p.rowLines {
		if l.status != Basic {
			put(p.RowID(i), l.status)
		}
	}
	p.bytes = buffer
	p.meter.Add(len(p.colLines) + len(p.rowLines) + 4*len(buffer))
	return Basis(buffer)
}

// SetBasis makes the next solve start from a recorded basis. Rows added since are basic; the place of one that is gone
// is filled by repair.
func (p *LP) SetBasis(basis Basis) {
	p.stale, p.reselect, p.solved = true, true, false
	p.bytes = append(p.bytes[:0], basis...)
	buffer, id := p.bytes, int64(-1)
	next := func() (BasisStatus, bool) {
		entry, width := binary.Uvarint(buffer)
		buffer, id = buffer[width:], id+int64(entry>>2)
		return BasisStatus(entry & 3), entry != 0
	}
	for j := range p.colLines {
		p.colLines[j].status, p.colLines[j].weight = AtLower, 1
	}
	for status, more := next(); more; status, more = next() {
		p.colLines[id].status = status
	}
	for i := range p.rowLines {
		p.rowLines[i].status, p.rowLines[i].weight = Basic, 1
	}
	id = -1
	row := 0
	for status, more := next(); more; status, more = next() {
		for row = max(row, int(min(id, int64(p.model.NumRows())))); row < p.NumRows() && p.RowID(row) < id; {
			row++
		}
		if row < p.NumRows() && p.RowID(row) == id {
			p.rowLines[row].status = status
		}
	}
	p.meter.Add(len(p.colLines) + len(p.rowLines) + 4*len(basis))
}
