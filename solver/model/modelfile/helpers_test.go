package modelfile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

// describe prints a model on one line, such as "min 0; x 1 [0,+Inf]; y 2 [0,1] int; c: 3 x 4 y [-Inf,5]".
func describe(m *model.Model) string {
	parts := []string{fmt.Sprint(map[model.Sense]string{model.Minimize: "min ", model.Maximize: "max "}[m.Sense], m.Offset)}
	for j, cost := range m.Cost {
		kind := map[model.VarType]string{model.Integer: " int"}[m.Type[j]]
		parts = append(parts, fmt.Sprintf("%s %v [%v,%v]%s", m.ColName(j), cost, m.Lower[j], m.Upper[j], kind))
	}
	for i := range m.NumRows() {
		row, text := m.Row(i), m.RowName(i)+":"
		for k, j := range row.Index {
			text += fmt.Sprintf(" %v %s", row.Value[k], m.ColName(int(j)))
		}
		parts = append(parts, fmt.Sprintf("%s [%v,%v]", text, row.Lower, row.Upper))
	}
	return strings.Join(parts, "; ")
}

// file is a test's text, in which "|" ends a line.
func file(text string) []byte { return []byte(strings.ReplaceAll(text, "|", "\n")) }

type accepted struct{ name, text, want string }

func testAccepted(t *testing.T, filename string, cases []accepted) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			m, err := modelfile.Parse(filename, file(c.text))
			if err != nil {
				t.Fatal(err)
			}
			if got := describe(m); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

type refused struct {
	text  string
	line  int
	cause string
}

func testRefused(t *testing.T, filename string, unsupported bool, cases []refused) {
	t.Helper()
	for _, c := range cases {
		_, err := modelfile.Parse(filename, file(c.text))
		if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("%s:%d: ", filename, c.line)) ||
			!strings.Contains(err.Error(), c.cause) || errors.Is(err, modelfile.ErrUnsupported) != unsupported {
			t.Errorf("%q: got %v, want line %d and %q", c.text, err, c.line, c.cause)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
