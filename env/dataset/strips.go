package dataset

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/branchwork/branchwork/observation"
)

// Array describes one array of every sample's observation.
type Array struct {
	Name string `json:"name"`
	// Kind is "vector", "table" (items by features) or "sparse".
	Kind string `json:"kind"`
	// Type is that of the values: "float32", "float64" or "int64".
	Type     string   `json:"type"`
	Features []string `json:"features,omitempty"`
}

const (
	vectorKind = "vector"
	tableKind  = "table"
	sparseKind = "sparse"
)

// stripSpec is the name and element type of a strip.
type stripSpec struct {
	name    string
	element arrow.FixedWidthDataType
}

var elementTypes = map[string]arrow.FixedWidthDataType{
	"float32": &arrow.Float32Type{}, "float64": &arrow.Float64Type{}, "int64": &arrow.Int64Type{}, "int32": &arrow.Int32Type{},
}

// stripSpecs lists the strips that hold the arrays. A sparse matrix takes three: its width followed by its rows'
// lengths, the differences between successive entries' columns, and the entries' values.
func stripSpecs(arrays []Array) ([]stripSpec, error) {
	var specs []stripSpec
	for _, a := range arrays {
		element, name := elementTypes[a.Type], "observation/"+a.Name
		switch {
		case element == nil:
			return nil, fmt.Errorf("array %q has the unknown type %q", a.Name, a.Type)
		case a.Kind == sparseKind:
			index := elementTypes["int32"]
			specs = append(specs, stripSpec{name + "/shape", index}, stripSpec{name + "/gaps", index}, stripSpec{name + "/values", element})
		default:
			specs = append(specs, stripSpec{name, element})
		}
	}
	return specs, nil
}

// strip is a list of columns of numbers. Column c is the first Kept[c] elements of that column in the base sample,
// followed by Tails[c]. What is static thus appears in the base alone.
type strip struct {
	Kept  []int32
	Tails [][]byte
}

// columns is a whole strip: the bytes of each column. That of an unavailable observation has none.
type columns [][]byte

// flatten lists an observation's arrays and their strips, which alias them.
func flatten(prefix string, extractor observation.Extractor) (arrays []Array, strips []columns) {
	for _, array := range extractor.Arrays() {
		add := func(kind, element string, parts ...columns) {
			arrays = append(arrays, Array{prefix + array.Name, kind, element, observation.FeatureNames(extractor, array.Name)})
			strips = append(strips, parts...)
		}
		switch data := array.Data.(type) {
		case *observation.Table:
			add(tableKind, "float32", bytesOf(*data...))
		case *[]float32:
			add(vectorKind, "float32", bytesOf(*data))
		case *[]float64:
			add(vectorKind, "float64", bytesOf(*data))
		case *[]int64:
			add(vectorKind, "int64", bytesOf(*data))
		case *observation.Sparse:
			add(sparseKind, "float32", sparseStrips(data)...)
		case *observation.List:
			ids, table := presentRows(data)
			add(tableKind, "float64", bytesOf(table...))
			arrays, strips = append(arrays, Array{prefix + array.Name + "_ids", vectorKind, "int64", nil}), append(strips, bytesOf(ids))
		default:
			panic(fmt.Sprintf("array %s has the unknown type %T", array.Name, data))
		}
	}
	return arrays, strips
}

func bytesOf[T int32 | int64 | float32 | float64](numbers ...[]T) columns {
	all := make(columns, len(numbers))
	for c, column := range numbers {
		all[c] = arrow.GetBytes(column)
	}
	return all
}

func presentRows(l *observation.List) (ids []int64, table [][]float64) {
	table = make([][]float64, l.Width)
	for id, row := range l.From(0) {
		ids = append(ids, id)
		for f, value := range row {
			table[f] = append(table[f], value)
		}
	}
	return ids, table
}

func sparseStrips(a *observation.Sparse) []columns {
	shape := differences(a.Start)
	if len(shape) == 0 {
		shape = make([]int32, 1)
	}
	shape[0] = int32(a.Cols)
	return []columns{bytesOf(shape), bytesOf(differences(a.Index)), bytesOf(a.Value)}
}

// differences is the inverse of a running sum.
func differences(values []int32) []int32 {
	out, previous := make([]int32, len(values)), int32(0)
	for k, v := range values {
		out[k], previous = v-previous, v
	}
	return out
}

// A sample that shares less than this part of its bytes with the base, as after a restart, becomes the next base.
const leastSharedPart = 0.25

// differ expresses the samples of one episode as changes to a base. Each kind of decision has its own, since they see
// different arrays.
type differ struct {
	specs   []stripSpec
	bases   map[string]baseSample
	samples int64
}

type baseSample struct {
	position int64
	strips   []columns
}

func newDiffer(specs []stripSpec) *differ {
	return &differ{specs: specs, bases: map[string]baseSample{}}
}

// diff returns how many samples back the base is, and strips that alias whole.
func (d *differ) diff(decision string, whole []columns) (back int64, strips []strip) {
	d.samples++
	if base, found := d.bases[decision]; found {
		if strips, shared, total := d.against(base.strips, whole); float64(shared) >= leastSharedPart*float64(total) {
			return d.samples - base.position, strips
		}
	}
	base := baseSample{d.samples, make([]columns, len(whole))}
	for s := range whole {
		for _, column := range whole[s] {
			base.strips[s] = append(base.strips[s], slices.Clone(column))
		}
	}
	d.bases[decision] = base
	strips, _, _ = d.against(nil, whole)
	return 0, strips
}

func (d *differ) against(base, whole []columns) (strips []strip, shared, total int) {
	strips = make([]strip, len(whole))
	for s := range whole {
		width := d.specs[s].element.Bytes()
		for c, column := range whole[s] {
			kept := 0
			if base != nil && c < len(base[s]) {
				kept = keptElements(base[s][c], column, width)
			}
			strips[s].Kept = append(strips[s].Kept, int32(kept))
			strips[s].Tails = append(strips[s].Tails, column[kept*width:])
			shared, total = shared+kept*width, total+len(column)
		}
	}
	return strips, shared, total
}

// keptElements is the length of the common prefix, or 0 if that is under half of the column: such a prefix is an
// accident, and cutting it off would only hinder compression.
func keptElements(base, column []byte, width int) int {
	const run = 256
	same, most := 0, min(len(base), len(column))
	for same+run <= most && bytes.Equal(base[same:same+run], column[same:same+run]) {
		same += run
	}
	for same < most && base[same] == column[same] {
		same++
	}
	if 2*same < most {
		return 0
	}
	return same / width
}

func (s strip) equal(other strip) bool {
	return slices.Equal(s.Kept, other.Kept) && slices.EqualFunc(s.Tails, other.Tails, bytes.Equal)
}
