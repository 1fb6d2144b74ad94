package network

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/observation"
)

// dense applies a layer of the file as it stands.
func (c *contents) dense(name string, x []float64) []float64 {
	y := make([]float64, c.entries[name+".weight"].Shape[0])
	for out := range y {
		if c.entries[name+".bias"] != nil {
			y[out] = c.at(name+".bias", out)
		}
		for in, v := range x {
			y[out] += v * c.at(name+".weight", out*len(x)+in)
		}
	}
	return y
}

func rectified(x []float64) []float64 {
	for k := range x {
		x[k] = max(x[k], 0)
	}
	return x
}

func (c *contents) twoLayers(name string, x []float64) []float64 {
	return rectified(c.dense(name+".second", rectified(c.dense(name+".first", x))))
}

func (c *contents) embed(name string, features observation.Table) (states [][]float64) {
	for i := range features[0] {
		var x []float64
		for k := range features {
			x = append(x, (float64(features[k][i])-c.at(name+".standardize.shift", k))*c.at(name+".standardize.scale", k))
		}
		states = append(states, c.twoLayers(name, x))
	}
	return states
}

type edge struct {
	receiver, sender int
	value            float64
}

func (c *contents) convolve(name string, receivers, senders [][]float64, edges []edge) (states [][]float64) {
	sums := make([][width]float64, len(receivers))
	for _, e := range edges {
		x, sent := c.dense(name+".receiver", receivers[e.receiver]), c.dense(name+".sender", senders[e.sender])
		for k, v := range c.dense(name+".edge", []float64{(e.value - c.at("edges.shift", 0)) * c.at("edges.scale", 0)}) {
			x[k] = (x[k] + sent[k] + v) * c.at(name+".pre.scale", 0)
		}
		for k, v := range c.dense(name+".message", rectified(x)) {
			sums[e.receiver][k] += v * c.at(name+".post.scale", 0)
		}
	}
	for i, state := range receivers {
		states = append(states, c.twoLayers(name, slices.Concat(sums[i][:], state)))
	}
	return states
}

// definition rates every variable as the paper says, with a dense layer on each edge and nothing folded or left out.
func (c *contents) definition(o *observation.NodeBipartite) (scores []float64) {
	var toRows, toVariables []edge
	for i := range o.Edges.IDs {
		for k := o.Edges.Start[i]; k < o.Edges.Start[i+1]; k++ {
			j, value := int(o.Edges.Index[k]), float64(o.Edges.Value[k])
			toRows, toVariables = append(toRows, edge{i, j, value}), append(toVariables, edge{j, i, value})
		}
	}
	variables := c.embed("variables", o.Variables)
	rows := c.convolve("to_rows", c.embed("rows", o.Rows), variables, toRows)
	for _, state := range c.convolve("to_variables", variables, rows, toVariables) {
		scores = append(scores, c.dense("score", rectified(c.dense("head", state)))[0])
	}
	return scores
}

func randomTable(r *rand.Rand, features, items int) observation.Table {
	table := make(observation.Table, features)
	for f := range table {
		for range items {
			table[f] = append(table[f], float32(r.NormFloat64()))
		}
	}
	return table
}

func TestScoresFollowTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	c := randomContents(t, r)
	n, err := Parse(c.encode(t))
	testenv.Must(t, err)
	var f forward
	var o observation.NodeBipartite
	for round, size := range []struct{ rows, cols, entries int }{{0, 3, 0}, {60, 110, 2}, {60, 110, 2}, {7, 5, 5}, {50, 12, 6}, {1, 1, 1}} {
		o.Variables, o.Rows = randomTable(r, variableFeatures, size.cols), randomTable(r, rowFeatures, size.rows)
		o.Edges = observation.Sparse{Cols: size.cols, Generation: round, Start: []int32{0}}
		for i := range size.rows {
			for _, j := range r.Perm(size.cols)[:size.entries-i%2] {
				o.Edges.Index, o.Edges.Value = append(o.Edges.Index, int32(j)), append(o.Edges.Value, float32(r.NormFloat64()))
			}
			o.Edges.IDs, o.Edges.Start = append(o.Edges.IDs, int64(i)), append(o.Edges.Start, int32(len(o.Edges.Index)))
		}
		want, alone := c.definition(&o), make([]float64, size.cols)
		var all []int32
		for j := range int32(size.cols) {
			f.rate(n, &o, []int32{j}, alone[j:])
			if all = append(all, j); math.Abs(alone[j]-want[j]) > 1e-5*max(1, math.Abs(want[j])) {
				t.Fatalf("%+v: variable %d has score %v, want %v", size, j, alone[j], want[j])
			}
		}
		together := make([]float64, size.cols)
		if f.rate(n, &o, all, together); !slices.Equal(together, alone) {
			t.Errorf("%+v: a score depends on the other candidates", size)
		}
	}
}

func TestOneExtractorFollowsCutsRestartsAndEpisodes(t *testing.T) {
	n, err := Read(fixture)
	testenv.Must(t, err)
	kept, shapes := n.Scores(), map[int]bool{}
	e := env.New(&env.Branching{PseudoCandidates: true})
	for _, bids := range []int{250, 300} {
		step, err := e.Reset(t.Context(), testenv.Generate(t, "cauctions", testenv.Settings{"n_items": 70, "n_bids": bids}))
		for ; err == nil && !step.Done; step, err = e.Step(t.Context(), env.Default()) {
			fresh := n.Scores()
			testenv.Must(t, e.Observe(t.Context(), kept))
			testenv.Must(t, e.Observe(t.Context(), fresh))
			if !slices.Equal(kept.ByAction, fresh.ByAction) {
				t.Fatalf("stale scores at node %d", e.Progress().Nodes)
			}
			for j, score := range kept.Values {
				if k, offered := slices.BinarySearch(step.Actions, int64(j)); offered && score != kept.ByAction[k] || !offered && !math.IsNaN(score) {
					t.Fatalf("column %d has score %v", j, score)
				}
			}
			shapes[len(kept.features.Edges.Index)] = true
		}
		testenv.Must(t, err)
	}
	if len(shapes) < 3 {
		t.Errorf("the matrix took only %d shapes", len(shapes))
	}
}

func TestScoresStayFiniteWhenStatesOverflow(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	c := randomContents(t, r)
	for _, name := range []string{"variables.standardize.scale", "to_variables.post.scale"} {
		c.fill(name, func() float64 { return 1e37 })
	}
	n, err := Parse(c.encode(t))
	testenv.Must(t, err)
	e, scores := env.New(new(env.Branching)), n.Scores()
	e.Params = testenv.Bare(t)
	_, err = e.Reset(t.Context(), testenv.Auction(t))
	testenv.Must(t, err)
	testenv.Must(t, e.Observe(t.Context(), scores))
	if slices.ContainsFunc(scores.ByAction, func(s float64) bool { return math.IsNaN(s) || math.IsInf(s, 0) }) {
		t.Errorf("scores %v", scores.ByAction)
	}
}

func BenchmarkScores(b *testing.B) {
	n, err := Read(fixture)
	testenv.Must(b, err)
	for _, family := range []string{"setcover", "cauctions"} {
		e, scores := env.New(new(env.Branching)), n.Scores()
		_, err := e.Reset(b.Context(), testenv.Generate(b, family, nil))
		testenv.Must(b, err)
		b.Run(family, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				testenv.Must(b, e.Observe(b.Context(), scores))
			}
		})
	}
}
