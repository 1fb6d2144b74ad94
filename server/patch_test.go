package server

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/branchwork/branchwork/observation"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver/param"
)

// replica applies patches element by element, as docs/protocol.md words it.
type replica struct {
	dense  map[string][]byte
	sparse map[string][][]entry
}

type entry struct {
	col   int32
	value float32
}

func decode[T any](data []byte) []T {
	values := make([]T, len(data)/binary.Size(*new(T)))
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		panic(err)
	}
	return values
}

func newReplica() *replica { return &replica{map[string][]byte{}, map[string][][]entry{}} }

func (r *replica) apply(changes *pb.Observation) {
	for _, p := range changes.Dense {
		size, width, rows := 8, max(int(p.Columns), 1), int(p.Rows)
		if p.Type == pb.ElementType_ELEMENT_TYPE_FLOAT32 {
			size = 4
		}
		array := make([]byte, rows*width*size)
		copy(array, r.dense[p.Name])
		for k, c := range p.WholeColumns {
			for i := range rows {
				copy(array[(i*width+int(c))*size:][:size], p.WholeValues[(k*rows+i)*size:])
			}
		}
		for k, at := range decode[int64](p.Positions) {
			copy(array[int(at)*size:][:size], p.Values[k*size:])
		}
		r.dense[p.Name] = array
	}
	for _, p := range changes.Sparse {
		rows := [][]entry{}
		for span := range slices.Chunk(p.Kept, 2) {
			rows = append(rows, r.sparse[p.Name][span[0]:span[1]]...)
		}
		indices, values := decode[int32](p.Indices), decode[float32](p.Values)
		for _, length := range decode[int32](p.Lengths) {
			rows = append(rows, entries(indices[:length], values))
			indices, values = indices[length:], values[length:]
		}
		r.sparse[p.Name] = rows
	}
}

func entries(indices []int32, values []float32) (row []entry) {
	for k, j := range indices {
		row = append(row, entry{j, values[k]})
	}
	return row
}

func (r *replica) check(t *testing.T, arrays []observation.Array) {
	t.Helper()
	for _, array := range arrays {
		elements := array.Data
		switch data := array.Data.(type) {
		case *observation.Sparse:
			want := [][]entry{}
			for i := range data.IDs {
				want = append(want, entries(data.Index[data.Start[i]:data.Start[i+1]], data.Value[data.Start[i]:]))
			}
			if !reflect.DeepEqual(r.sparse[array.Name], want) {
				t.Fatalf("%s is %v, want %v", array.Name, r.sparse[array.Name], want)
			}
			continue
		case observation.Table:
			var byRows []float32
			for i := range data[0] {
				for _, column := range data {
					byRows = append(byRows, column[i])
				}
			}
			elements = byRows
		}
		want, err := binary.Append(nil, binary.LittleEndian, elements)
		if got, sent := r.dense[array.Name]; err != nil || !sent || !bytes.Equal(got, want) {
			t.Fatalf("%s differs (sent: %v, error: %v)", array.Name, sent, err)
		}
	}
}

// drifting is an observation that changes at random.
type drifting struct {
	random *rand.Rand
	table  observation.Table
	vector []float64
	matrix observation.Sparse
	nextID int64
}

func (d *drifting) Declare(*param.Table) {}

func (d *drifting) Arrays() []observation.Array {
	return []observation.Array{{Name: "table", Data: d.table}, {Name: "vector", Data: d.vector}, {Name: "matrix", Data: &d.matrix}}
}

func (d *drifting) Extract(observation.State) error {
	rows := len(d.vector)
	if d.random.IntN(3) == 0 {
		rows = max(d.random.IntN(300)-30, 0)
	}
	d.vector = drift(d.random, d.vector, rows)
	for c := range d.table {
		d.table[c] = drift(d.random, d.table[c], rows)
	}

	old := d.matrix
	d.matrix = observation.Sparse{Cols: 9, Generation: old.Generation, Start: []int32{0}}
	add := func(id int64, index []int32, value []float32) {
		m := &d.matrix
		m.IDs, m.Index, m.Value = append(m.IDs, id), append(m.Index, index...), append(m.Value, value...)
		m.Start = append(m.Start, int32(len(m.Index)))
	}
	if d.random.IntN(20) == 0 {
		old.IDs, d.nextID = nil, 0
		d.matrix.Generation++
	}
	for i, id := range old.IDs {
		if d.random.IntN(8) > 0 {
			add(id, old.Index[old.Start[i]:old.Start[i+1]], old.Value[old.Start[i]:old.Start[i+1]])
		}
	}
	for range d.random.IntN(4) {
		length := d.random.IntN(3)
		add(d.nextID, []int32{d.random.Int32N(4), 8}[:length], []float32{d.random.Float32(), 1}[:length])
		d.nextID++
	}
	return nil
}

func drift[T float32 | float64](random *rand.Rand, values []T, rows int) []T {
	values = append(values, make([]T, rows)...)[:rows]
	share := []float64{0, 0.02, 0.12, 1}[random.IntN(4)]
	for i := range values {
		if random.Float64() < share {
			values[i] = T([]float64{0, math.NaN(), random.Float64()}[random.IntN(3)])
		}
	}
	return values
}

func TestPatchesRebuildTheArrays(t *testing.T) {
	for seed := range uint64(20) {
		source := &drifting{random: rand.New(rand.NewPCG(seed, 0)), table: make(observation.Table, 3)}
		f, client := &feed{extractor: source}, newReplica()
		for range 100 {
			_ = source.Extract(observation.State{})
			client.apply(f.changes())
			client.check(t, source.Arrays())
			if again := f.changes(); proto.Size(again) > 0 {
				t.Fatalf("nothing changed, yet the patch is %v", again)
			}
		}
	}
}
