package observation

import (
	"iter"
	"slices"
)

// List is a table whose rows come and go under ascending ids, but never change. It only ever appends, so the cost of
// keeping it and of sending it depends on the changes alone.
type List struct {
	Width int
	// Generation counts the calls of Reset.
	Generation int
	// IDs, Values (by rows) and Present describe every row that was ever added. Gone lists the removed ids in order.
	IDs     []int64
	Values  []float64
	Present []bool
	Gone    []int64
}

// Reset removes all rows.
func (l *List) Reset(width int) {
	*l = List{width, l.Generation + 1, l.IDs[:0], l.Values[:0], l.Present[:0], l.Gone[:0]}
}

// Add appends a row of Width values, whose id must exceed all earlier ones.
func (l *List) Add(id int64, values ...float64) {
	l.IDs, l.Values, l.Present = append(l.IDs, id), append(l.Values, values...), append(l.Present, true)
}

// Remove takes a row out, if it is there.
func (l *List) Remove(id int64) {
	if at, found := slices.BinarySearch(l.IDs, id); found && l.Present[at] {
		l.Present[at], l.Gone = false, append(l.Gone, id)
	}
}

// Row is the row with an id, or nil.
func (l *List) Row(id int64) []float64 {
	if at, found := slices.BinarySearch(l.IDs, id); found && l.Present[at] {
		return l.Values[at*l.Width : (at+1)*l.Width]
	}
	return nil
}

// From yields the ids and rows that are present, beginning at a position of IDs.
func (l *List) From(first int) iter.Seq2[int64, []float64] {
	return func(yield func(int64, []float64) bool) {
		for at := first; at < len(l.IDs); at++ {
			if l.Present[at] && !yield(l.IDs[at], l.Values[at*l.Width:(at+1)*l.Width]) {
				return
			}
		}
	}
}
