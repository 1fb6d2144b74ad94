package testenv

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/branchwork/branchwork/solver/model"
)

// Knapsack returns a tiny model with two rows that takes some branchings under Bare, and its optimum by enumeration.
func Knapsack(tb testing.TB, seed uint64) (m *model.Model, optimum float64) {
	tb.Helper()
	const items, capacity = 12, 170
	b, random := model.Builder{Sense: model.Maximize}, rand.New(rand.NewPCG(seed, 0))
	var worth, first, second []float64
	var all []int32
	for j := range items {
		first, second = append(first, float64(10+random.IntN(50))), append(second, float64(10+random.IntN(50)))
		worth = append(worth, first[j]+second[j]+float64(random.IntN(20)))
		all = append(all, b.AddColumn(model.Column{Cost: worth[j], Upper: 1, Type: model.Integer}))
	}
	b.AddRow("", model.Row{Index: all, Value: first, Lower: math.Inf(-1), Upper: capacity})
	b.AddRow("", model.Row{Index: all, Value: second, Lower: math.Inf(-1), Upper: capacity})
	m, err := b.Build()
	Must(tb, err)
	for set := range 1 << items {
		sum := func(values []float64) (total float64) {
			for j, v := range values {
				total += v * float64(set>>j&1)
			}
			return total
		}
		if sum(first) <= capacity && sum(second) <= capacity {
			optimum = max(optimum, sum(worth))
		}
	}
	return m, optimum
}
