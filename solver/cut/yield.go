package cut

// yields decides which separators run. One whose share of the gain, per unit of work, is far below the best one's sits
// out a number of rounds that doubles each time.
type yields [NumSeparators]struct {
	// share and work are decaying sums over the rounds in which it ran.
	share, work float64
	// It sits out the next wait rounds. pause is the length of its last wait.
	wait, pause int
}

const (
	// minYield is the share of the best separator's yield below which another sits out, for at most maxPause rounds.
	minYield = 0.4
	maxPause = 7
)

// pick leaves out the separators that are waiting.
func (y *yields) pick(due Set) (set Set) {
	for s := range NumSeparators {
		if y[s].wait > 0 {
			y[s].wait--
		} else if due.Has(s) {
			set = set.With(s)
		}
	}
	return set
}

// record takes each separator's credit for a round's gain, its own work, and the work of the whole round.
func (y *yields) record(ran Set, credit *[NumSeparators]float64, work *[NumSeparators]int64, whole int64) {
	total, best := 0.0, 0.0
	for _, c := range credit {
		total += c
	}
	for s := range NumSeparators {
		if ran.Has(s) {
			y[s].share, y[s].work = y[s].share/2, y[s].work/2+float64(work[s])+float64(whole)/20
			if total > 0 {
				y[s].share += credit[s] / total
			}
			best = max(best, y[s].share/y[s].work)
		}
	}
	for s := range NumSeparators {
		if ran.Has(s) {
			if y[s].pause = min(2*y[s].pause+1, maxPause); y[s].share/y[s].work > minYield*best {
				y[s].pause = 0
			}
			y[s].wait = y[s].pause
		}
	}
}
