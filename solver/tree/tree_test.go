package tree

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQueueMatchesAPlainList(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var q Queue
	var list []*Node
	least := func(key func(*Node) float64) *Node {
		return slices.MinFunc(list, func(a, b *Node) int { return cmp.Or(cmp.Compare(key(a), key(b)), int(b.ID-a.ID)) })
	}
	for id := range int64(5000) {
		switch action := rng.IntN(200); {
		case action < 105 || len(list) == 0:
			n := &Node{ID: id, Bound: float64(rng.IntN(20)), Estimate: float64(rng.IntN(20)), Memory: 1}
			list = append(list, n)
			q.Push(n)
		case action == 105:
			drop := func(n *Node) bool { return n.Bound > 8 }
			list = slices.DeleteFunc(list, drop)
			q.RemoveIf(drop)
		case action == 106:
			q = q.Clone()
		default:
			k := rng.IntN(len(list))
			gone := q.Find(list[k].ID)
			list = slices.Delete(list, k, k+1)
			if q.Remove(gone); q.Find(gone.ID) != nil {
				t.Fatalf("node %d is still found", gone.ID)
			}
		}
		if !slices.Equal(slices.Collect(q.All()), list) || q.Len() != len(list) || q.Memory() != int64(len(list)) {
			t.Fatalf("step %d: the queue has other nodes", id)
		}
		if len(list) > 0 && (q.Newest() != list[len(list)-1] ||
			q.BestBound() != least(func(n *Node) float64 { return n.Bound }) ||
			q.BestEstimate() != least(func(n *Node) float64 { return n.Estimate })) {
			t.Fatalf("step %d: the queue names the wrong node", id)
		}
	}
}

func TestALogAndItsCloneGrowApart(t *testing.T) {
	for _, shared := range []int{0, 5, chunkLength, 2*chunkLength + 1} {
		var log Log[int]
		var want, wantClone []int
		for k := range shared {
			log.Append(k)
			want, wantClone = append(want, k), append(wantClone, k)
		}
		clone := log.Clone()
		for k := range 2 * chunkLength {
			log.Append(k)
			clone.Append(-k)
			want, wantClone = append(want, k), append(wantClone, -k)
		}
		if !slices.Equal(slices.Collect(log.From(0)), want) || !slices.Equal(slices.Collect(clone.From(3)), wantClone[3:]) {
			t.Errorf("the logs mix after %d shared entries", shared)
		}
	}
}
