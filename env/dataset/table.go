package dataset

import (
	"bufio"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// column moves one field of the rows of type R to and from Arrow.
type column[R any] struct {
	field arrow.Field
	put   func(array.Builder, *R)
	get   func(arrow.Array, int, *R)
}

type (
	appender[V any] interface{ Append(V) }
	valuer[V any]   interface{ Value(int) V }
)

func scalar[R, V any](name string, element arrow.DataType, at func(*R) *V) column[R] {
	return column[R]{
		arrow.Field{Name: name, Type: element},
		func(b array.Builder, row *R) { b.(appender[V]).Append(*at(row)) },
		func(a arrow.Array, i int, row *R) { *at(row) = a.(valuer[V]).Value(i) },
	}
}

// listOf is a column of lists whose items put and get move.
func listOf[R, V any](name string, item arrow.DataType, at func(*R) *[]V,
	put func(array.Builder, V), get func(arrow.Array, int) V,
) column[R] {
	return column[R]{
		arrow.Field{Name: name, Type: arrow.ListOf(item)},
		func(b array.Builder, row *R) {
			lists := b.(*array.ListBuilder)
			lists.Append(true)
			for _, v := range *at(row) {
				put(lists.ValueBuilder(), v)
			}
		},
		func(a arrow.Array, i int, row *R) {
			lists := a.(*array.List)
			for k, end := lists.ValueOffsets(i); k < end; k++ {
				*at(row) = append(*at(row), get(lists.ListValues(), int(k)))
			}
		},
	}
}

func list[R, V any](name string, element arrow.DataType, at func(*R) *[]V) column[R] {
	return listOf(name, element, at,
		func(b array.Builder, v V) { b.(appender[V]).Append(v) },
		func(a arrow.Array, k int) V { return a.(valuer[V]).Value(k) })
}

// nested is a column of lists of lists of numbers, which rows hold as bytes.
func nested[R any](name string, element arrow.FixedWidthDataType, at func(*R) *[][]byte) column[R] {
	return listOf(name, arrow.ListOf(element), at, appendNumbers, func(a arrow.Array, k int) []byte {
		lists, width := a.(*array.List), int64(element.Bytes())
		from, to := lists.ValueOffsets(k)
		if from == to {
			return nil
		}
		return slices.Clone(lists.ListValues().Data().Buffers()[1].Bytes()[from*width : to*width])
	})
}

func appendNumbers(b array.Builder, numbers []byte) {
	lists := b.(*array.ListBuilder)
	lists.Append(true)
	switch values := lists.ValueBuilder().(type) {
	case *array.Float32Builder:
		values.AppendValues(arrow.GetData[float32](numbers), nil)
	case *array.Float64Builder:
		values.AppendValues(arrow.GetData[float64](numbers), nil)
	case *array.Int32Builder:
		values.AppendValues(arrow.GetData[int32](numbers), nil)
	case *array.Int64Builder:
		values.AppendValues(arrow.GetData[int64](numbers), nil)
	}
}

func schemaOf[R any](columns []column[R]) *arrow.Schema {
	fields := make([]arrow.Field, len(columns))
	for k, c := range columns {
		fields[k] = c.field
	}
	return arrow.NewSchema(fields, nil)
}

const (
	// A record batch is compressed as a whole, and read as a whole. Larger ones are smaller on disk and slower to sample.
	batchBytes = 512 << 10
	batchRows  = 256
	zstdLevel  = 7
)

// tableWriter streams rows into an Arrow file.
type tableWriter[R any] struct {
	columns     []column[R]
	file        *os.File
	buffer      *bufio.Writer
	arrow       *ipc.FileWriter
	batch       *array.RecordBuilder
	rows, bytes int // in the batch
}

func createTable[R any](path string, columns []column[R]) (*tableWriter[R], error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	schema := schemaOf(columns)
	w := &tableWriter[R]{columns: columns, file: file, buffer: bufio.NewWriter(file)}
	w.batch = array.NewRecordBuilder(memory.DefaultAllocator, schema)
	if w.arrow, err = ipc.NewFileWriter(w.buffer, ipc.WithSchema(schema), ipc.WithZstd(), ipc.WithZstdLevel(zstdLevel)); err != nil {
		w.abandon()
		return nil, err
	}
	return w, nil
}

// add appends a row of about the given number of bytes.
func (w *tableWriter[R]) add(row *R, size int) error {
	for k, c := range w.columns {
		c.put(w.batch.Field(k), row)
	}
	if w.rows, w.bytes = w.rows+1, w.bytes+size; w.rows < batchRows && w.bytes < batchBytes {
		return nil
	}
	return w.flush()
}

func (w *tableWriter[R]) flush() error {
	if w.rows == 0 {
		return nil
	}
	batch := w.batch.NewRecordBatch()
	defer batch.Release()
	w.rows, w.bytes = 0, 0
	return w.arrow.Write(batch)
}

// finish makes the file whole and durable, and gives it its name.
func (w *tableWriter[R]) finish(path string) (File, error) {
	rename := func() error { return os.Rename(w.file.Name(), path) }
	for _, step := range []func() error{w.flush, w.arrow.Close, w.buffer.Flush, w.file.Sync, w.file.Close, rename} {
		if err := step(); err != nil {
			return File{}, err
		}
	}
	return describeFile(path)
}

// abandon removes an unfinished file. It does nothing to a nil or a finished writer.
func (w *tableWriter[R]) abandon() {
	if w != nil {
		_, _ = w.file.Close(), os.Remove(w.file.Name())
	}
}

// readTable yields the rows of an Arrow file, or one error. Check the file's checksum first.
func readTable[R any](path string, columns []column[R]) iter.Seq2[*R, error] {
	return func(yield func(*R, error) bool) {
		if err := visitRows(path, columns, func(row *R) bool { return yield(row, nil) }); err != nil {
			yield(nil, fmt.Errorf("%w: %s: %w", ErrDamaged, path, err))
		}
	}
}

func visitRows[R any](path string, columns []column[R], visit func(*R) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := ipc.NewFileReader(file)
	if err != nil {
		return err
	}
	defer reader.Close()
	if !reader.Schema().Equal(schemaOf(columns)) {
		return errors.New("its columns are not those that the manifest describes")
	}
	for b := range reader.NumRecords() {
		batch, err := reader.RecordBatch(b)
		if err != nil {
			return err
		}
		for i := range int(batch.NumRows()) {
			row := new(R)
			for k, c := range columns {
				c.get(batch.Column(k), i, row)
			}
			if !visit(row) {
				return nil
			}
		}
	}
	return nil
}
