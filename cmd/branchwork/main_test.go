package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/solver"
)

// knapsack has the optimum 23 at a = c = 1, and the relaxation 24.4.
const knapsack = "max 10 a + 7 b + 8 c + 5\nst\n weight: 4 a + 5 b + 3 c <= 8\nbinary\n a b c\nend\n"

type outcome struct {
	stdout, stderr string
	err            error
}

func invoke(ctx context.Context, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	err := root.ExecuteContext(ctx)
	return outcome{stdout.String(), stderr.String(), err}
}

// succeed returns the standard output of a command that must work without a word on standard error.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	got := invoke(t.Context(), args...)
	if got.err != nil || got.stderr != "" {
		t.Fatalf("%q: %v %s", args, got.err, got.stderr)
	}
	return got.stdout
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBadInputGivesOneErrorAndNoOutput(t *testing.T) {
	good, dir := tempFile(t, "m.lp", knapsack), t.TempDir()
	expectOneError(t, map[string][]string{
		"one model file":       {"solve"},
		"absent.mps":           {"solve", filepath.Join(dir, "absent.mps")},
		"bad.lp:2":             {"solve", tempFile(t, "bad.lp", "min x\nst x >= y\nend")},
		"--sense or":           {"solve", tempFile(t, "pulp.mps", "*SENSE:Maximize\nENDATA\n")},
		"invalid policy file":  {"solve", good, "--policy", good},
		"min or max":           {"solve", good, "--sense", "up"},
		"limits/time":          {"solve", good, "--time-limit", "-1"},
		`"no/such"`:            {"solve", good, "--set", "no/such=1"},
		"NAME=VALUE":           {"solve", good, "--set", "limits/time"},
		"--solution: stat":     {"solve", good, "--solution", filepath.Join(dir, "absent", "x.sol")},
		"the model itself":     {"solve", good, "--solution", good},
		`row "weight" is 9`:    {"solve", good, "--start", tempFile(t, "x.sol", "a 1\nb 1")},
		`no column "z"`:        {"solve", good, "--start", tempFile(t, "x.sol", "z 1")},
		"unknown flag":         {"solve", good, "--fast"},
		`family "tsp"`:         {"generate", "tsp", "--out", dir},
		"--count":              {"generate", "indset", "--count", "-1", "--out", dir},
		"--format":             {"generate", "indset", "--format", "csv", "--out", dir},
		"less than n_nodes":    {"generate", "indset", "--set", "n_nodes=4", "--out", dir},
		`unknown family "lot"`: {"params", "lot"},
	})
}

// expectOneError runs commands that must each fail with one line that holds their key, and print nothing.
func expectOneError(t *testing.T, commands map[string][]string) {
	t.Helper()
	for want, args := range commands {
		got := invoke(t.Context(), args...)
		if got.err == nil || !strings.Contains(got.err.Error(), want) || strings.Contains(got.err.Error(), "\n") || got.stdout+got.stderr != "" {
			t.Errorf("%q: got %+v, want an error with %s", args, got, want)
		}
	}
}

func TestListedDefaultsCanBeSet(t *testing.T) {
	args := []string{"solve", tempFile(t, "m.lp", knapsack)}
	lines := strings.Split(strings.TrimSpace(succeed(t, "params")), "\n")[1:]
	for _, line := range lines {
		fields := strings.Fields(line)
		args = append(args, "--set", fields[0]+"="+fields[1])
	}
	if defaults := solver.DefaultParams(); len(lines) != len(defaults.Table().Params) {
		t.Errorf("%d parameters are listed", len(lines))
	}
	if got := succeed(t, args...); !strings.Contains(got, "optimal") {
		t.Error(got)
	}
	if got := succeed(t, "params", "setcover"); !strings.Contains(got, "n_rows    500") {
		t.Error(got)
	}
}
