package instance

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/branchwork/branchwork/internal/limit"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
)

// auction is the winner determination of a combinatorial auction: maximise the prices of the accepted bids, selling no
// item twice. Bids follow the "arbitrary relationships" scheme of Leyton-Brown, Pearson and Shoham (2000).
type auction struct {
	items, bids, maxSubstitutes    int64
	minValue, maxValue, deviation  float64
	addItemProbability, additivity float64
	budgetFactor, resaleFactor     float64
	integerPrices                  bool
}

func (a *auction) declare(t *param.Table) {
	t.Int(&a.items, "n_items", 100, 1, maxEntries, "items on sale")
	t.Int(&a.bids, "n_bids", 500, 1, maxEntries, "bids")
	t.Float(&a.minValue, "min_value", 1, 0, maxMagnitude, "least resale value of an item")
	t.Float(&a.maxValue, "max_value", 100, 0, maxMagnitude, "greatest resale value of an item")
	t.Float(&a.deviation, "value_deviation", 0.5, 0, maxMagnitude, "spread of private values, as a fraction of max_value")
	t.Float(&a.addItemProbability, "add_item_prob", 0.65, 0, 1, "probability that a bundle grows by another item")
	t.Int(&a.maxSubstitutes, "max_n_sub_bids", 5, 0, maxEntries, "most substitute bids of one bidder")
	t.Float(&a.additivity, "additivity", 0.2, -maxMagnitude, maxMagnitude, "a bundle of n items gains n^(1+additivity) in price")
	t.Float(&a.budgetFactor, "budget_factor", 1.5, 0, math.Inf(1), "most that a substitute costs, relative to the main bundle")
	t.Float(&a.resaleFactor, "resale_factor", 0.5, 0, math.Inf(1), "least resale value of a substitute, relative to the main bundle")
	t.Bool(&a.integerPrices, "integers", false, "round prices down to integers")
}

func (a *auction) validate() error {
	if a.minValue > a.maxValue {
		return fmt.Errorf("min_value %g exceeds max_value %g", a.minValue, a.maxValue)
	}
	bundleSize := min(float64(a.items), 1/(1-a.addItemProbability))
	items, bids := float64(a.items), float64(a.bids)
	return cmp.Or(
		checkSize(items+bids/3, bids, bids*(bundleSize+1)),
		limit.GeneratorTable.CheckEstimate(items*items),
		// A bidder grows a bundle from each item of the main one, and looks at all items for each that it adds.
		limit.GeneratorWork.CheckEstimate(bids*items*bundleSize*bundleSize),
	)
}

func (a *auction) generate(rng *rand.Rand) (*model.Model, error) {
	b := model.Builder{Name: fmt.Sprintf("CombinatorialAuction-%d-%d", a.items, a.bids), Sense: model.Maximize}
	market := newMarket(a, rng)
	bidsOn := make([][]int32, a.items)
	for count := 0; count < int(a.bids); {
		bids := market.nextBidder(int(a.bids) - count)
		var own []int32
		for _, bid := range bids {
			j := b.AddColumn(binaryColumn(numbered("x_", count), bid.price))
			for _, item := range bid.items {
				bidsOn[item] = append(bidsOn[item], j)
			}
			own, count = append(own, j), count+1
		}
		// A dummy item makes a bidder's bids exclusive. Two bids already are: a substitute shares an item with the
		// main bundle.
		if len(own) > 2 {
			bidsOn = append(bidsOn, own)
		}
	}
	var unit unitRows
	for item, cols := range bidsOn {
		if len(cols) > 0 {
			b.AddRow(numbered("c_", item), unit.atMostOne(cols))
		}
	}
	return b.Build()
}

type bid struct {
	items         []int // ascending
	price, resale float64
}

// market has the items, and the current bidder's view of them.
type market struct {
	*auction
	rng   *rand.Rand
	value []float64
	// affinity[i][k] is how well k goes with i. It is a symmetric matrix with each row scaled to sum to 1.
	affinity [][]float64

	interest, weight []float64
}

func newMarket(a *auction, rng *rand.Rand) *market {
	n := int(a.items)
	m := &market{auction: a, rng: rng, interest: make([]float64, n), weight: make([]float64, n)}
	for i := range n {
		m.value = append(m.value, a.minValue+(a.maxValue-a.minValue)*rng.Float64())
		m.affinity = append(m.affinity, make([]float64, n))
		for k := range i {
			w := m.positive()
			m.affinity[i][k], m.affinity[k][i] = w, w
		}
	}
	for _, row := range m.affinity {
		total := sum(row)
		for k := range row {
			row[k] /= total
		}
	}
	return m
}

// positive is uniform in (0, 1], so that no item's weight vanishes.
func (m *market) positive() float64 { return 1 - m.rng.Float64() }

// nextBidder returns at most quota bids in lexicographic order, or none if the bidder is discarded.
func (m *market) nextBidder(quota int) []bid {
	for i := range m.interest {
		m.interest[i] = m.positive()
	}
	first, size := m.choose(m.interest), 1
	for size < len(m.value) && m.rng.Float64() < m.addItemProbability {
		size++
	}
	main := m.bundle(first, size)
	if main.price < 0 {
		return nil
	}
	var substitutes []bid
	for _, item := range main.items {
		substitutes = append(substitutes, m.bundle(item, size))
	}
	slices.SortStableFunc(substitutes, func(a, b bid) int { return cmp.Compare(b.price, a.price) })
	bids := []bid{main}
	for _, s := range substitutes {
		if len(bids) < min(quota, 1+int(m.maxSubstitutes)) &&
			s.price >= 0 && s.price <= m.budgetFactor*main.price && s.resale >= m.resaleFactor*main.resale &&
			!slices.ContainsFunc(bids, func(b bid) bool { return slices.Equal(b.items, s.items) }) {
			bids = append(bids, s)
		}
	}
	slices.SortFunc(bids, func(a, b bid) int { return slices.Compare(a.items, b.items) })
	return bids
}

// bundle grows a set from one item, each time by an item drawn in proportion to the bidder's interest in it and its
// affinity to the set, and prices it.
func (m *market) bundle(first, size int) bid {
	b := bid{items: append(make([]int, 0, size), first)}
	clear(m.weight)
	for len(b.items) < size {
		for k, affinity := range m.affinity[b.items[len(b.items)-1]] {
			m.weight[k] += m.interest[k] * affinity
		}
		for _, item := range b.items {
			m.weight[item] = 0
		}
		b.items = append(b.items, m.choose(m.weight))
	}
	slices.Sort(b.items)
	b.price = math.Pow(float64(size), 1+m.additivity)
	for _, item := range b.items {
		b.resale += m.value[item]
		b.price += m.value[item] + m.maxValue*m.deviation*(2*m.interest[item]-1)
	}
	if m.integerPrices {
		b.price = math.Floor(b.price)
	}
	return b
}

// choose draws an index with probability proportional to its weight.
func (m *market) choose(weights []float64) (chosen int) {
	left := m.rng.Float64() * sum(weights)
	for k := 0; k < len(weights) && left >= 0; k++ {
		if weights[k] > 0 {
			chosen, left = k, left-weights[k]
		}
	}
	return chosen
}

// sum adds from the left, so that its rounding does not depend on the processor's vector width.
func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
