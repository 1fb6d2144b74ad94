package modelfile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/gzip"

	"github.com/branchwork/branchwork/solver/model"
)

// Write saves a model in the format that the path's extension names. The file is replaced whole or not at all.
//
// Reading it gives the same numbers and the same order of rows and columns, but for what the formats lack. Names that
// they cannot hold are altered, and implied integers become continuous. A ranged row becomes two rows in an LP file;
// in an MPS file one of its sides may change in the last bit.
func Write(path string, m *model.Model) error {
	content, err := Encode(path, m)
	if err != nil {
		return err
	}
	return replaceFile(path, content)
}

// Encode returns what Write would put in a file of that name.
func Encode(name string, m *model.Model) ([]byte, error) {
	format, err := formatOf(name)
	if err != nil {
		return nil, err
	}
	text, err := format.write(m)
	if err != nil {
		return nil, &Error{File: name, Cause: err}
	}
	return compressFor(name, text)
}

// replaceFile renames a finished temporary file over the path. A device, pipe or link is written through instead.
func replaceFile(path string, content []byte) error {
	const permissions = 0o666 // less the umask
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, content, permissions)
	}
	if err := renameio.WriteFile(path, content, permissions, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func compressFor(name string, text []byte) ([]byte, error) {
	if !isGzipName(name) {
		return text, nil
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write(text); err != nil {
		return nil, err
	}
	err := w.Close()
	return packed.Bytes(), err
}

// formatNumber is the shortest text that reads back as v. An infinity is one that every reader knows.
func formatNumber(v float64) string {
	return strconv.FormatFloat(max(-1e30, min(v, 1e30)), 'g', -1, 64)
}

// legalNames returns distinct names that a format can hold. A name that legalize leaves alone is kept, unless it
// repeats an earlier one.
func legalNames(count int, nameOf func(int) string, legalize func(string) string) []string {
	names, taken := make([]string, count), make(map[string]bool, count)
	var pending []int
	for i := range names {
		name := nameOf(i)
		if names[i] = legalize(name); names[i] == name && !taken[name] {
			taken[name] = true
		} else {
			pending = append(pending, i)
		}
	}
	for _, i := range pending {
		for taken[names[i]] {
			names[i] += "_" + strconv.Itoa(i)
		}
		taken[names[i]] = true
	}
	return names
}

// objectiveName differs from all of the rows' names.
func objectiveName(rowNames []string) string {
	name := "obj"
	for slices.Contains(rowNames, name) {
		name += "_"
	}
	return name
}

// replaceBytes puts an underscore for each illegal byte.
func replaceBytes(name string, illegal func(byte) bool) string {
	text := []byte(name)
	for at, c := range text {
		if illegal(c) {
			text[at] = '_'
		}
	}
	return string(text)
}

// oneLine makes a text safe for a NAME record or a comment.
func oneLine(text string) string { return replaceBytes(text, func(c byte) bool { return c < ' ' }) }
