package tree

import (
	"iter"
	"slices"
)

const chunkLength = 256

// Log is a list that only grows. Clones share all but its last few entries. The zero value is empty.
type Log[T any] struct {
	full [][]T
	tail []T
}

// Len is the number of entries.
func (l *Log[T]) Len() int { return len(l.full)*chunkLength + len(l.tail) }

// Append adds an entry.
func (l *Log[T]) Append(entry T) {
	if l.tail = append(l.tail, entry); len(l.tail) == chunkLength {
		l.full, l.tail = append(l.full, l.tail), make([]T, 0, chunkLength)
	}
}

// At is an entry.
func (l *Log[T]) At(k int) T {
	if chunk := k / chunkLength; chunk < len(l.full) {
		return l.full[chunk][k%chunkLength]
	}
	return l.tail[k%chunkLength]
}

// From yields the entries from the given index on.
func (l *Log[T]) From(first int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for k := first; k < l.Len() && yield(l.At(k)); {
			k++
		}
	}
}

// Clone returns an independent log with the same entries.
func (l *Log[T]) Clone() Log[T] {
	// Clipping makes the clone's first append copy, and the original appends beyond what the clone sees.
	return Log[T]{slices.Clip(l.full), slices.Clip(l.tail)}
}
