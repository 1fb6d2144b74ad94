package modelfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

var extensions = []string{".mps", ".lp"}

func ExampleParse() {
	m, _ := modelfile.Parse("diet.lp", []byte("max 3 x + 2 y\nst\n x + y <= 4\nend"))
	fmt.Println(m.ColNames, m.Cost, m.RowUpper)
	// Output: [x y] [3 2] [4]
}

func TestEncodingChangesNothing(t *testing.T) {
	m := testmodel.Random(3, testmodel.Shape{Mixed: true})
	for _, extension := range extensions {
		text := string(must(modelfile.Encode(extension, m)))
		want := describe(must(modelfile.Parse(extension, []byte(text))))
		for name, variant := range map[string]string{
			"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
			"byte-order mark": "\ufeff" + text,
			"tabs":            strings.ReplaceAll(text, " ", "\t"),
			"blank lines":     "\n" + strings.ReplaceAll(text, "\n", "\n  \n\n"),
			"wide spacing":    strings.ReplaceAll(text, " ", strings.Repeat(" ", 61)),
			"lower case":      strings.ToLower(text),
			"unmarked gzip":   string(must(modelfile.Encode(extension+".GZ", m))),
		} {
			got, err := modelfile.Parse("M"+strings.ToUpper(extension), []byte(variant))
			if err != nil || describe(got) != want {
				t.Errorf("%s, %s: %v", extension, name, err)
			}
		}
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	m := testmodel.Random(3, testmodel.Shape{Mixed: true})
	for _, name := range []string{"m.mps", "m.lp", "m.mps.gz", "m.lp.gz"} {
		content := bytes.TrimSuffix(must(modelfile.Encode(name, m)), []byte("\n"))
		for size := range content {
			if _, err := modelfile.Parse(name, content[:size]); err == nil {
				t.Fatalf("%s: the first %d of %d bytes were accepted", name, size, len(content))
			}
		}
		content[len(content)-5] ^= 1 // in a gzip stream, the checksum
		if _, err := modelfile.Parse(name, content); err == nil && strings.HasSuffix(name, ".gz") {
			t.Errorf("%s: a wrong checksum was accepted", name)
		}
	}
}

func TestUnreadableFiles(t *testing.T) {
	if _, err := modelfile.Read(filepath.Join(t.TempDir(), "absent.mps")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("absent file: %v", err)
	}
	for name, c := range map[string]struct{ content, want string }{
		"void.lp":  {"", "empty"},
		"mac.lp":   {"min x\rend\r", "CR alone"},
		"m.txt":    {"ENDATA", "must end in"},
		"long.mps": {strings.Repeat("x", 2<<20), "line length"},
		"wide.mps": {"\xff\xfeN\x00A\x00M\x00E\x00", "UTF-8"},
	} {
		if _, err := modelfile.Parse(name, []byte(c.content)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestReadingAllocatesNothingPerLine(t *testing.T) {
	const columns = 5000
	text := "ROWS\n N obj\n L c\nCOLUMNS\n"
	for j := range columns {
		text += fmt.Sprintf(" a_long_name_%d obj 1.5e-3 c %d\n", j, j)
	}
	m := must(modelfile.Parse(".mps", []byte(text+"ENDATA")))
	for _, extension := range extensions {
		content := must(modelfile.Encode(extension, m))
		if count := testing.AllocsPerRun(3, func() { must(modelfile.Parse(extension, content)) }); count > columns/10 {
			t.Errorf("%s: %g allocations", extension, count)
		}
	}
}

func FuzzMPS(f *testing.F) { fuzzParse(f, ".mps") }

func FuzzLP(f *testing.F) { fuzzParse(f, ".lp") }

// fuzzParse wants no panic, and that whatever is accepted survives writing and reading.
func fuzzParse(f *testing.F, extension string) {
	f.Helper()
	for seed := range uint64(4) {
		f.Add(must(modelfile.Encode(extension, testmodel.Random(seed, testmodel.ShapeOf(seed)))))
	}
	f.Add(must(modelfile.Encode(extension+".gz", testmodel.Random(0, testmodel.Shape{}))))
	f.Fuzz(func(t *testing.T, content []byte) {
		if m, err := modelfile.Parse(extension, content); err == nil {
			testRoundTrip(t, extension, m)
		}
	})
}
