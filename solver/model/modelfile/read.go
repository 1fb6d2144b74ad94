// Package modelfile reads and writes models as MPS and LP files, and solutions as lists of names and values.
//
// A file's extension, before any ".gz", gives its format. Compression is recognised by content on reading.
package modelfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/branchwork/branchwork/solver/model"
)

// ErrUnsupported marks a file that uses a feature outside mixed-integer linear programming.
var ErrUnsupported = errors.New("not supported")

// Error says why a file's content was refused.
type Error struct {
	File string
	// Line counts from 1. It is 0 for a fault of the whole file.
	Line  int
	Cause error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Cause)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

func unsupported(feature string) error { return fmt.Errorf("%s are %w", feature, ErrUnsupported) }

// Option adjusts reading.
type Option func(*source)

// WithSense states the direction of optimisation, whatever the file says. Coefficients stay as written.
func WithSense(sense model.Sense) Option { return func(s *source) { s.sense = &sense } }

// WithWarnings passes warn one message for each kind of data that is ignored.
func WithWarnings(warn func(message string)) Option { return func(s *source) { s.warn = warn } }

// source is what the readers know about a file apart from its text.
type source struct {
	name  string
	sense *model.Sense
	warn  func(string)
}

func (s *source) fault(line int, cause error) error { return &Error{s.name, line, cause} }

func (s *source) warnf(format string, args ...any) {
	if s.warn != nil {
		s.warn(s.name + ": " + fmt.Sprintf(format, args...))
	}
}

// Read reads the model in an MPS or LP file, plain or gzipped.
func Read(path string, options ...Option) (*model.Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return decode(path, file, options)
}

// Parse is Read for a file held in memory. The model does not alias content.
func Parse(name string, content []byte, options ...Option) (*model.Model, error) {
	return decode(name, bytes.NewReader(content), options)
}

type format struct {
	read  func(*source, io.Reader, *buffers) (*model.Model, error)
	write func(*model.Model) ([]byte, error)
}

func isGzipName(name string) bool { return strings.EqualFold(filepath.Ext(name), ".gz") }

func formatOf(name string) (format, error) {
	stem := strings.TrimSuffix(strings.ToLower(name), ".gz")
	switch filepath.Ext(stem) {
	case ".mps":
		return format{readMPS, writeMPS}, nil
	case ".lp":
		return format{readLP, writeLP}, nil
	}
	return format{}, &Error{File: name, Cause: errors.New("the name must end in .mps, .lp, .mps.gz or .lp.gz")}
}

func decode(name string, content io.Reader, options []Option) (*model.Model, error) {
	src := &source{name: name}
	for _, option := range options {
		option(src)
	}
	format, err := formatOf(name)
	if err != nil {
		return nil, err
	}
	scratch, _ := bufferPool.Get().(*buffers)
	defer bufferPool.Put(scratch)
	text, err := scratch.open(content)
	if err != nil {
		return nil, src.fault(0, err)
	}
	m, err := format.read(src, text, scratch)
	if err != nil {
		return nil, err
	}
	if src.sense != nil {
		m.Sense = *src.sense
	}
	dropped, err := m.Normalize()
	if err != nil {
		return nil, src.fault(0, err)
	}
	if dropped > 0 {
		src.warnf("matrix entries of at most %g in magnitude were dropped (%d in all)", model.Epsilon, dropped)
	}
	return m, nil
}

const chunkSize = 64 << 10

// buffers is the memory that one read leaves to the next. Reading is part of every episode's reset, and fresh pages
// would cost as much as parsing does.
type buffers struct {
	raw      *bufio.Reader
	inflater gzip.Reader
	lines    []byte
	text     bytes.Buffer
	entries  []mpsEntry
}

var bufferPool = sync.Pool{New: func() any { return newBuffers() }}

func newBuffers() *buffers {
	return &buffers{raw: bufio.NewReaderSize(nil, chunkSize), lines: make([]byte, chunkSize)}
}

// open returns the content, decompressed if need be.
func (b *buffers) open(content io.Reader) (io.Reader, error) {
	b.raw.Reset(content)
	head, err := b.raw.Peek(chunkSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(head) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return &b.inflater, cannotRead(b.inflater.Reset(b.raw))
	case bytes.IndexByte(head, 0) >= 0:
		return nil, errors.New("the file is neither UTF-8 text nor gzip")
	case bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0:
		return nil, errors.New("lines must end in LF or CRLF, not in CR alone")
	}
	return b.raw, nil
}

// longestText bounds the memory that a small compressed file can claim.
const longestText = 2 << 30

// readAll returns the whole text, without a byte-order mark. It is valid until the buffers' next use.
func (b *buffers) readAll(text io.Reader) ([]byte, error) {
	b.text.Reset()
	size, err := b.text.ReadFrom(io.LimitReader(text, longestText))
	switch {
	case err != nil:
		return nil, cannotRead(err)
	case size == longestText:
		return nil, errors.New("the text is longer than 2 GiB")
	}
	return bytes.TrimPrefix(b.text.Bytes(), []byte(byteOrderMark)), nil
}

func cannotRead(err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the gzip stream is truncated: %w", err)
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("a line is longer than %d bytes", longestMPSLine)
	}
	return err
}
