package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/limit"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

var allLimits = flag.Bool("limits", false, "try the largest inputs too, and check processor time")

const asCommand = "BRANCHWORK_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	m.Run()
}

// refusedUnderCap runs the command in a process that may have 1 GB of data.
func refusedUnderCap(t *testing.T, want string, args ...string) {
	t.Helper()
	self, err := os.Executable()
	testenv.Must(t, err)
	command := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -d 976562; exec "$@"`, "sh", self}, args...)...)
	command.Env = append(os.Environ(), asCommand+"=1")
	output, _ := command.CombinedOutput()
	state := command.ProcessState
	used := state.UserTime() + state.SystemTime()
	t.Logf("%.2f s: %.200s", used.Seconds(), bytes.TrimSpace(output))
	if state.ExitCode() != 1 || !bytes.Contains(output, []byte(want+" limit exceeded")) || *allLimits && used > 2*time.Second {
		t.Errorf("want a refusal by %s within 2 s; got %v after %v", want, state, used)
	}
}

// packed writes a gzip file: a head, and then a body many times over. Streams may follow each other in one file.
func packed(t *testing.T, name, head, body string, times int64) string {
	t.Helper()
	pack := func(text string) string {
		var file strings.Builder
		packer := gzip.NewWriter(&file)
		_, err := packer.Write([]byte(text))
		testenv.Must(t, err)
		testenv.Must(t, packer.Close())
		return file.String()
	}
	perStream := (1 << 20) / len(body)
	return tempFile(t, name, pack(head)+strings.Repeat(pack(strings.Repeat(body, perStream)), int(times)/perStream+1))
}

// numbered writes a file with a line for each number.
func numbered(t *testing.T, name, head, before, after string, count int64) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), name))
	testenv.Must(t, err)
	text := bufio.NewWriter(file)
	fmt.Fprint(text, head)
	for k := range count + 2000 {
		fmt.Fprint(text, before+strconv.FormatInt(k, 10)+after)
	}
	testenv.Must(t, text.Flush())
	testenv.Must(t, file.Close())
	return file.Name()
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const endless = 8 << 30
	for _, name := range []string{"line.mps.gz", "line.lp.gz"} {
		refusedUnderCap(t, "line length", "solve", packed(t, name, "", "x", endless))
	}
	refusedUnderCap(t, "line length", "solve", tempFile(t, "m.lp", knapsack), "--start", packed(t, "start.sol", "", "x", endless))
	refusedUnderCap(t, "decompressed size", "solve", packed(t, "blank.lp.gz", "", "\n", endless))
	hollow := tempFile(t, "hollow.mps", "")
	testenv.Must(t, os.Truncate(hollow, limit.FileSize.Most+1))
	refusedUnderCap(t, "file size", "solve", hollow)

	for arguments, want := range map[string]string{
		"setcover --set n_rows=1e5 --set n_cols=1e5":                                     "model size",
		"facilities --set n_customers=1e6":                                               "model size",
		"indset --set n_nodes=1e7 --set graph_type=erdos_renyi --set edge_probability=0": "model size",
		"cauctions --set n_items=1e5":                                                    "generator size",
		"cauctions --set n_items=2000 --set add_item_prob=1":                             "generator size",
	} {
		refusedUnderCap(t, want, append([]string{"generate", "--out", t.TempDir()}, strings.Fields(arguments)...)...)
	}
}

func TestModelsPastALimitAreRefused(t *testing.T) {
	if !*allLimits {
		t.Skip("`make limits` runs this")
	}
	const mps = "ROWS\n N z\n L c\nCOLUMNS\n"
	for _, path := range []string{
		packed(t, "nonzeros.mps.gz", mps, " x c 1 c 1\n", limit.Nonzeros.Most),
		packed(t, "nonzeros.lp.gz", "min x\nst\n", "+ x + y\n", limit.Nonzeros.Most),
		packed(t, "rows.lp.gz", "min x\nst\n", "x <= 1\n", 2*limit.Rows.Most),
		numbered(t, "rows.mps", "ROWS\n", " L r", "\n", limit.Rows.Most),
		numbered(t, "columns.mps", mps, " x", " c 1\n", limit.Columns.Most),
		numbered(t, "columns.lp", "min\n", "+ x", "\n", limit.Columns.Most),
	} {
		refusedUnderCap(t, "model size", "solve", path)
	}
}

func processorTime(t *testing.T) time.Duration {
	t.Helper()
	var usage syscall.Rusage
	testenv.Must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// readingCost is the least, of some tries, that it takes to read a model and observe it.
func readingCost(t *testing.T, name string, content []byte, tries int) (seconds, bytes float64) {
	t.Helper()
	// Otherwise only the larger model would pay for collections, of this test's own data too.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var times, sizes []float64
	for range tries {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the readers' pool
		runtime.ReadMemStats(&before)
		began := processorTime(t)
		m, err := modelfile.Parse(name, content)
		testenv.Must(t, err)
		testenv.Must(t, env.ObserveModel(t.Context(), m, new(observation.MilpBipartite)))
		times = append(times, (processorTime(t) - began).Seconds())
		runtime.ReadMemStats(&after)
		sizes = append(sizes, float64(after.TotalAlloc-before.TotalAlloc))
	}
	return slices.Min(times), slices.Min(sizes)
}

func TestTenTimesTheModelCostsAboutTenTimesAsMuch(t *testing.T) {
	const most = 20 // a quadratic cost would give 100
	tenfold, tries := map[string]testenv.Settings{"setcover": {"n_rows": 5000, "n_cols": 10_000, "density": 0.005}}, 1
	if *allLimits {
		tenfold["cauctions"], tenfold["indset"] = testenv.Settings{"n_items": 1000, "n_bids": 5000}, testenv.Settings{"n_nodes": 5000}
		tenfold["facilities"], tries = testenv.Settings{"n_customers": 1000}, 3
	}
	for family, settings := range tenfold {
		usual, large := testenv.Generate(t, family, nil), testenv.Generate(t, family, settings)
		for _, name := range []string{"m.mps", "m.lp"} {
			cost := func(m *model.Model) (seconds, bytes float64) {
				content, err := modelfile.Encode(name, m)
				testenv.Must(t, err)
				return readingCost(t, name, content, tries)
			}
			seconds, bytes := cost(usual)
			moreSeconds, moreBytes := cost(large)
			t.Logf("%s, %s: %.1f times the time, %.1f times the memory", family, name, moreSeconds/seconds, moreBytes/bytes)
			if moreBytes > most*bytes || *allLimits && moreSeconds > most*seconds {
				t.Errorf("%s, %s: the cost grows too fast", family, name)
			}
		}
	}
}
