package network

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// A policy file is a safetensors file: the header's length in eight bytes, a JSON header that locates each tensor, and
// the tensors. Its metadata names the format and its version.
const (
	formatName    = "branchwork-policy"
	formatVersion = "1"
	metadataKey   = "__metadata__"
)

// file hands out the tensors of a policy file, and keeps the first fault that it meets.
type file struct {
	unread map[string]json.RawMessage
	data   []byte
	err    error
}

func openFile(content []byte) (*file, error) {
	if len(content) <= 8 || content[8] != '{' {
		return nil, errors.New("it is not a safetensors file")
	}
	length, rest := binary.LittleEndian.Uint64(content), content[8:]
	if length > uint64(len(rest)) {
		return nil, errors.New("it ends inside its header")
	}
	f := &file{data: rest[length:]}
	if err := json.Unmarshal(rest[:length], &f.unread); err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	var metadata map[string]string
	if json.Unmarshal(f.unread[metadataKey], &metadata) != nil || metadata["format"] != formatName {
		return nil, fmt.Errorf("its metadata does not give the format %q", formatName)
	}
	if version := metadata["version"]; version != formatVersion {
		return nil, fmt.Errorf("it has format version %q, and this Branchwork reads version %s", version, formatVersion)
	}
	delete(f.unread, metadataKey)
	return f, nil
}

// tensor returns the values of a tensor by rows, or zeros after a fault.
func (f *file) tensor(name string, shape ...int) []float64 {
	count := 1
	for _, length := range shape {
		count *= length
	}
	values := make([]float64, count)
	if f.err == nil {
		if err := f.decode(values, f.unread[name], shape); err != nil {
			f.err = fmt.Errorf("tensor %s %w", name, err)
		}
		delete(f.unread, name)
	}
	return values
}

func (f *file) decode(values []float64, description json.RawMessage, shape []int) error {
	if description == nil {
		return errors.New("is missing")
	}
	var entry struct {
		Type    string    `json:"dtype"`
		Shape   []int     `json:"shape"`
		Offsets [2]uint64 `json:"data_offsets"`
	}
	err := json.Unmarshal(description, &entry)
	begin, end := entry.Offsets[0], entry.Offsets[1]
	switch {
	case err != nil:
		return fmt.Errorf("has a damaged description: %w", err)
	case entry.Type != "F32":
		return fmt.Errorf("has type %q, not F32", entry.Type)
	case !slices.Equal(entry.Shape, shape):
		return fmt.Errorf("has shape %v, not %v", entry.Shape, shape)
	case begin > end || end-begin != uint64(4*len(values)):
		return errors.New("has offsets that do not fit its shape")
	case end > uint64(len(f.data)):
		return errors.New("lies beyond the end of the file")
	}
	for k := range values {
		values[k] = float64(math.Float32frombits(binary.LittleEndian.Uint32(f.data[int(begin)+4*k:])))
		if math.IsNaN(values[k]) || math.IsInf(values[k], 0) {
			return errors.New("holds a value that is not finite")
		}
	}
	return nil
}

// finish returns the first fault. A tensor that nobody asked for is one, because it belongs to another network.
func (f *file) finish() error {
	if f.err == nil && len(f.unread) > 0 {
		return fmt.Errorf("tensor %q is no part of the network", slices.Sorted(maps.Keys(f.unread))[0])
	}
	return f.err
}
