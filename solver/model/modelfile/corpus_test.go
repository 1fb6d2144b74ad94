package modelfile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/internal/corpus"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

func TestCorpusSizes(t *testing.T) {
	for _, want := range corpus.Answers(t, "") {
		if want.Status == corpus.Unsupported {
			continue
		}
		t.Run(want.File, func(t *testing.T) {
			m := corpus.Load(t, want.File)
			integers := 0
			for _, kind := range m.Type {
				if kind == model.Integer {
					integers++
				}
			}
			got := [...]int{m.NumRows(), m.NumCols(), integers, len(m.Rows.Index)}
			if sizes := [...]int{want.Rows, want.Cols, want.Integers, want.Nonzeros}; got != sizes {
				t.Errorf("rows, columns, integers and nonzeros are %v, want %v", got, sizes)
			}
		})
	}
}

func TestCorpusUnsupportedFeaturesAreNamed(t *testing.T) {
	for _, answer := range corpus.Answers(t, "formats") {
		if answer.Status != corpus.Unsupported {
			continue
		}
		_, err := modelfile.Read(corpus.Path(t, answer.File))
		var refusal *modelfile.Error
		if !errors.As(err, &refusal) || !errors.Is(err, modelfile.ErrUnsupported) || refusal.Line == 0 {
			t.Errorf("%s: got %v", answer.File, err)
			continue
		}
		cause := strings.ToLower(strings.ReplaceAll(refusal.Cause.Error(), "-", ""))
		if feature := strings.Split(answer.File, "-")[1]; !strings.Contains(cause, strings.TrimSuffix(feature, "2")) {
			t.Errorf("%v does not name %s", err, feature)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, family := range []string{"setcover", "cauctions", "indset", "facilities"} {
		path := corpus.Path(b, "families/"+family+"-0.mps.gz")
		b.Run(family, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := modelfile.Read(path); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
