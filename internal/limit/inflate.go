package limit

import (
	"bytes"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
)

const (
	// piece is shorter than any limit on lines, so only a line that spans pieces can be too long.
	piece = 64 << 10
	// trusted is how much of a gzip stream is kept before its size is known.
	trusted = 32 << 20
)

// gauge measures content that comes in pieces.
type gauge struct {
	lines      *Limit // nil for content that is no text
	size, line int64
}

func (g *gauge) add(content []byte) error {
	g.size += int64(len(content))
	if g.lines != nil {
		end, last := bytes.IndexByte(content, '\n'), g.line+int64(len(content))
		if end < 0 {
			end = len(content)
		} else {
			last = int64(len(content) - 1 - bytes.LastIndexByte(content, '\n'))
		}
		if err := g.lines.Check(g.line + int64(end)); err != nil {
			return err
		}
		g.line = last
	}
	return DecompressedSize.Check(g.size)
}

// CheckText refuses a text that is too long, or has a line that is.
func CheckText(text []byte, lines *Limit) error {
	g := gauge{lines: lines}
	for content := range slices.Chunk(text, piece) {
		if err := g.add(content); err != nil {
			return err
		}
	}
	return nil
}

// Inflater unpacks gzip streams, and reuses its memory. The zero value is ready.
type Inflater struct {
	reader gzip.Reader
	kept   []byte
}

// Inflate returns the stream's content, which is valid until the next call. It applies DecompressedSize and, unless
// that is nil, lines. A long stream is unpacked twice, first to measure it, so that a refused one takes little memory.
func (f *Inflater) Inflate(packed []byte, lines *Limit) ([]byte, error) {
	err := f.reader.Reset(bytes.NewReader(packed))
	if err == io.EOF { //nolint:errorlint // a reader's EOF is never wrapped
		return nil, io.ErrUnexpectedEOF
	}
	g := gauge{lines: lines}
	for err == nil {
		at := int(min(g.size, trusted))
		f.kept = slices.Grow(f.kept[:at], max(piece, at/2))
		var n int
		n, err = f.reader.Read(f.kept[at : at+piece])
		if err := g.add(f.kept[at : at+n]); err != nil {
			return nil, err
		}
	}
	switch {
	case err != io.EOF: //nolint:errorlint // as above
		return nil, err
	case g.size <= trusted:
		return f.kept[:g.size], nil
	}
	content := make([]byte, g.size)
	if err = f.reader.Reset(bytes.NewReader(packed)); err == nil {
		_, err = io.ReadFull(&f.reader, content)
	}
	return content, err
}
