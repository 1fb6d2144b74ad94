// Package corpus gives tests a folder of models with reference answers.
//
// The environment variable BRANCHWORK_CORPUS holds the folder's absolute path. Without it, tests that ask for the
// corpus are skipped.
package corpus

import (
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

// The values of Answer.Status.
const (
	Optimal     = "optimal"
	Infeasible  = "infeasible"
	Unbounded   = "unbounded"
	Unsupported = "unsupported"
	// Open marks a model that the reference solvers did not finish. Its Objective is the published one, if any.
	Open = "open"
)

// Answer is one row of answers.csv. Floats are NaN where the cell is empty.
type Answer struct {
	// File is relative to the corpus, such as "miplib/misc03.mps.gz".
	File                           string
	Rows, Cols, Integers, Nonzeros int
	Status                         string
	// Objective and Relaxation are in the model's own sense, with its constant.
	Objective, Relaxation     float64
	SCIPSeconds, HiGHSSeconds float64
	SCIPNodes                 int
}

// Path locates a file of the corpus.
func Path(tb testing.TB, file string) string {
	tb.Helper()
	root := os.Getenv("BRANCHWORK_CORPUS")
	if root == "" {
		tb.Skip("BRANCHWORK_CORPUS does not name a folder of reference models")
	}
	return filepath.Join(root, file)
}

// Answers lists the answers for the files whose paths start with prefix: "netlib", "families/setcover", or "" for all.
func Answers(tb testing.TB, prefix string) []Answer {
	tb.Helper()
	content, err := os.ReadFile(Path(tb, "answers.csv"))
	if err != nil {
		tb.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
	if err != nil || len(records) == 0 {
		tb.Fatalf("answers.csv is empty or malformed: %v", err)
	}
	var answers []Answer
	for _, record := range records[1:] {
		if answer := parseAnswer(tb, records[0], record); strings.HasPrefix(answer.File, prefix) {
			answers = append(answers, answer)
		}
	}
	if len(answers) == 0 {
		tb.Fatalf("answers.csv lists no file under %q", prefix)
	}
	return answers
}

func parseAnswer(tb testing.TB, header, record []string) Answer {
	tb.Helper()
	text := func(column string) string {
		at := slices.Index(header, column)
		if at < 0 {
			tb.Fatalf("answers.csv has no column %q", column)
		}
		return record[at]
	}
	number := func(column string, empty float64) float64 {
		if text(column) == "" {
			return empty
		}
		v, err := strconv.ParseFloat(text(column), 64)
		if err != nil {
			tb.Fatalf("answers.csv: %v", err)
		}
		return v
	}
	count := func(column string) int { return int(number(column, 0)) }
	return Answer{
		File: text("file"), Status: text("status"),
		Rows: count("rows"), Cols: count("cols"), Integers: count("integers"), Nonzeros: count("nonzeros"),
		Objective: number("objective", math.NaN()), Relaxation: number("lp_relaxation", math.NaN()),
		SCIPSeconds: number("scip_seconds", math.NaN()), HiGHSSeconds: number("highs_seconds", math.NaN()),
		SCIPNodes: count("scip_nodes"),
	}
}

// Load reads a model of the corpus. A file of ambiguous sense is minimised, as it was for the answers.
func Load(tb testing.TB, file string) *model.Model {
	tb.Helper()
	m, err := modelfile.Read(Path(tb, file))
	if errors.Is(err, modelfile.ErrAmbiguousSense) {
		m, err = modelfile.Read(Path(tb, file), modelfile.WithSense(model.Minimize))
	}
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// Agrees reports whether a value matches a reference to the corpus's precision: 1e-6, relative beyond 1.
func Agrees(got, want float64) bool {
	return math.Abs(got-want) <= 1e-6*max(1, math.Abs(want))
}
