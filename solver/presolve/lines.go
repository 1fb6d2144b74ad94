package presolve

import (
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// lines is the changing matrix by rows or by columns. Indices ascend within a line. The entries of a removed line stay
// in the lines that cross it until those are next read.
type lines struct {
	spans   []span
	index   []int32
	value   []float64
	removed []bool
	// count is the number of lines not removed.
	count int
}

// span places a line in the arrays. Of its length entries, live ones cross a line that is not removed.
type span struct{ start, length, room, live int32 }

// newLines takes over the storage of a.
func newLines(a model.Matrix) lines {
	n := a.Lines()
	l := lines{spans: make([]span, n), index: a.Index, value: a.Value, removed: make([]bool, n), count: n}
	for i := range l.spans {
		length := a.Start[i+1] - a.Start[i]
		l.spans[i] = span{a.Start[i], length, length, length}
	}
	return l
}

func (l *lines) size(i int) int { return int(l.spans[i].live) }

// read returns the live entries of line i. They stay valid until the line is set or read again.
func (l *lines) read(i int, crossing *lines) ([]int32, []float64) {
	s := &l.spans[i]
	index, value := l.index[s.start:s.start+s.length], l.value[s.start:s.start+s.length]
	if s.live < s.length {
		kept := 0
		for k, j := range index {
			if !crossing.removed[j] {
				index[kept], value[kept] = j, value[k]
				kept++
			}
		}
		s.length = s.live
	}
	return index[:s.live], value[:s.live]
}

// find returns the position of entry j of line i, or the position that it would take.
func (l *lines) find(i, j int) (at int32, found bool) {
	s := &l.spans[i]
	k, found := slices.BinarySearch(l.index[s.start:s.start+s.length], int32(j))
	return s.start + int32(k), found
}

func (l *lines) get(i, j int) float64 {
	if at, found := l.find(i, j); found {
		return l.value[at]
	}
	return 0
}

// set changes, adds or (with zero) deletes entry j of line i, and returns the number of entries that it moved.
func (l *lines) set(i, j int, v float64) int {
	s := &l.spans[i]
	at, found := l.find(i, j)
	end := s.start + s.length
	switch {
	case found && v != 0:
		l.value[at] = v
		return 0
	case found:
		copy(l.index[at:end], l.index[at+1:end])
		copy(l.value[at:end], l.value[at+1:end])
		s.length--
		s.live--
	case v != 0:
		if s.length == s.room {
			l.enlarge(s)
			return int(s.length) + l.set(i, j, v)
		}
		copy(l.index[at+1:end+1], l.index[at:end])
		copy(l.value[at+1:end+1], l.value[at:end])
		l.index[at], l.value[at] = int32(j), v
		s.length++
		s.live++
	}
	return int(end - at)
}

// enlarge moves a line to the end of the arrays, with room to grow.
func (l *lines) enlarge(s *span) {
	start, extra := int32(len(l.index)), s.length/2+2
	l.index = append(append(l.index, l.index[s.start:s.start+s.length]...), make([]int32, extra)...)
	l.value = append(append(l.value, l.value[s.start:s.start+s.length]...), make([]float64, extra)...)
	s.start, s.room = start, s.length+extra
}

func (l *lines) add() {
	l.spans, l.removed = append(l.spans, span{}), append(l.removed, false)
	l.count++
}

func (l *lines) remove(i int) {
	l.removed[i] = true
	l.count--
}
