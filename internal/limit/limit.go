// Package limit names the bounds on what users hand in. docs/server.md lists them.
package limit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// ErrExceeded marks every refusal by a Limit.
var ErrExceeded = errors.New("limit exceeded")

// Limit is the most of something.
type Limit struct {
	Name string
	Most int64
	Unit string
}

// These hold in the server and on the command line alike. They are as high as still lets a refusal fit in a gigabyte
// and two seconds.
var (
	MessageSize      = Limit{"message size", 256 << 20, "bytes"}
	DecodedSize      = Limit{"decoded size", 1 << 30, "bytes"}
	FileSize         = Limit{"file size", 512 << 20, "bytes"}
	DecompressedSize = Limit{"decompressed size", 512 << 20, "bytes"}
	MPSLine          = Limit{"line length", 1 << 20, "bytes"}
	Line             = Limit{"line length", 64 << 20, "bytes"}
	Rows             = Limit{"model size", 2_000_000, "rows"}
	Columns          = Limit{"model size", 2_000_000, "columns"}
	Nonzeros         = Limit{"model size", 10_000_000, "nonzeros"}
	GeneratorTable   = Limit{"generator size", 1 << 25, "table entries"}
	GeneratorWork    = Limit{"generator size", 4e9, "operations"}
)

// Check refuses an amount above the limit.
func (l Limit) Check(amount int64) error {
	if amount > l.Most {
		return fmt.Errorf("%s %w: more than %d %s", l.Name, ErrExceeded, l.Most, l.Unit)
	}
	return nil
}

// CheckEstimate is Check for an amount that may not fit an integer.
func (l Limit) CheckEstimate(amount float64) error { return l.Check(int64(min(amount, 1<<62))) }

// CheckModel refuses a model's size.
func CheckModel(rows, columns, nonzeros int) error {
	if int64(rows) <= Rows.Most && int64(columns) <= Columns.Most && int64(nonzeros) <= Nonzeros.Most {
		return nil
	}
	return errors.Join(Rows.Check(int64(rows)), Columns.Check(int64(columns)), Nonzeros.Check(int64(nonzeros)))
}

// ReadFile is os.ReadFile under FileSize.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(path, file)
}

// ReadAll returns a file's content, under FileSize.
func ReadAll(name string, file fs.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	// A pipe or a device states no size, and a file may grow.
	var pieces [][]byte
	total := int64(0)
	for size := info.Size() + 1; err == nil; size = 1 << 20 {
		if err := FileSize.Check(max(total, info.Size())); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		piece := make([]byte, size)
		var n int
		n, err = io.ReadFull(file, piece)
		pieces, total = append(pieces, piece[:n]), total+int64(n)
	}
	switch {
	case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, err
	case len(pieces) == 1:
		return pieces[0], nil
	}
	return slices.Concat(pieces...), FileSize.Check(total)
}
