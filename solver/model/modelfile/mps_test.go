package modelfile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

const (
	mpsRows    = "ROWS| N obj| L c|"                // lines 1 to 3
	mpsColumns = mpsRows + "COLUMNS| x obj 1 c 2|"  // to line 5
	mpsBody    = mpsColumns + "RHS| rhs c 3|"       // to line 7
	mpsModel   = "0; x 1 [0,+Inf]; c: 2 x [-Inf,3]" // what mpsBody says
	mpsMarked  = mpsRows + "COLUMNS| M 'MARKER' 'INTORG'| x obj 1|"
)

func TestMPSLayout(t *testing.T) {
	testAccepted(t, "m.mps", []accepted{
		{"no name", mpsBody + "ENDATA", "min " + mpsModel},
		{"name of several words", "NAME my first model|" + mpsBody + "ENDATA|trailing text", "min " + mpsModel},
		{"sense on one line", "NAME|OBJSENSE MAXIMIZE|" + mpsBody + "ENDATA", "max " + mpsModel},
		{"sense before name", "OBJSENSE|MAX|NAME m|" + mpsBody + "ENDATA", "max " + mpsModel},
		{"PuLP with a sense", "*SENSE:Maximize|OBJSENSE| MAX|" + mpsBody + "ENDATA", "max " + mpsModel},
		{"unindented records", strings.ReplaceAll(mpsBody, "| ", "|") + "ENDATA", "min " + mpsModel},
		{"indented headers", " NAME m| " + strings.ReplaceAll(mpsBody, "|", "| ") + "ENDATA", "min " + mpsModel},
		{"comments", "ROWS $ r| N obj * o| L c $c|  * note|COLUMNS| x obj 1 $ c 9| x c 2 * c 9|RHS| rhs c 3 $ c|ENDATA", "min " + mpsModel},
		{"Fortran exponents", mpsRows + "COLUMNS| x obj 1.0D0 c .2d+1|RHS| c 300E-2|ENDATA", "min " + mpsModel},
		{"agreeing repeats", mpsColumns + " x c 2 obj 1|RHS| rhs c 3 c 3|ENDATA", "min " + mpsModel},
		{"empty unsupported section", mpsBody + "SOS|ENDATA", "min " + mpsModel},
		{"nothing", "ENDATA", "min 0"},
		{"no columns", mpsRows + "COLUMNS|ENDATA", "min 0; c: [-Inf,0]"},
		{"no objective", "ROWS| E c|COLUMNS| x c 1|ENDATA", "min 0; x 0 [0,+Inf]; c: 1 x [0,0]"},
		{"constant", mpsBody + " rhs obj 7|ENDATA", "min -7; x 1 [0,+Inf]; c: 2 x [-Inf,3]"},
		{"second N row", "ROWS| N a| N b|COLUMNS| x a 1 b 2|RHS| b 5|ENDATA", "min 0; x 1 [0,+Inf]"},
		{"OBJNAME", "OBJNAME b|ROWS| N a| N b|COLUMNS| x a 1 b 2|RHS| b 5|ENDATA", "min -5; x 2 [0,+Inf]"},
		{"OBJNAME on two lines", "OBJNAME| RHS|ROWS| N a| N RHS|COLUMNS| x a 1 RHS 2|ENDATA", "min 0; x 2 [0,+Inf]"},
		{
			"awkward names", "ROWS| N *OBJ*| G RHS| E $X1|COLUMNS|RHS RHS 2 *OBJ* 1| $X1 RHS 3 $X1 4|RANGES RHS 5|RHS|RHS RHS 6|ENDATA",
			"min 0; RHS 1 [0,+Inf]; $X1 0 [0,+Inf]; RANGES 0 [0,+Inf]; RHS: 2 RHS 3 $X1 5 RANGES [6,+Inf]; $X1: 4 $X1 [0,0]",
		},
		{
			"numbers as names", "ROWS| G 1| G 2|COLUMNS| 1 1 5 2 6|RHS| 1 2 2 1|BOUNDS| UP 1 1|ENDATA",
			"min 0; 1 0 [0,1]; 1: 5 1 [2,+Inf]; 2: 6 1 [1,+Inf]",
		},
		{
			"names with spaces", "ROWS| L  ROW A|COLUMNS|    X         ROW A     1|    X 1       ROW A     2|RHS|              ROW A     3|" +
				"BOUNDS| BV BND       X 1|ENDATA",
			"min 0; X 0 [0,+Inf]; X 1 0 [0,1] int; ROW A: 1 X 2 X 1 [-Inf,3]",
		},
		{
			"column in two runs", mpsRows + "COLUMNS| x obj 1| y c 3| x c 2|ENDATA",
			"min 0; x 1 [0,+Inf]; y 0 [0,+Inf]; c: 2 x 3 y [-Inf,0]",
		},
		{
			"lazy rows and user cuts", "ROWS| N obj|USERCUTS| L u|LAZYCONS| L a| G2 b|COLUMNS| x u 1 a 2| x b 3|RHS| u 4 a 5|ENDATA",
			"min 0; x 0 [0,+Inf]; a: 2 x [-Inf,5]; b: 3 x [0,+Inf]",
		},
		{
			"ranges", "ROWS| G g| L l| E p| E n| L z|RHS| g 1 l 1| p 1 n 1|RANGES| g -2 l -2| p 2 n -2| z 0|ENDATA",
			"min 0; g: [1,3]; l: [-1,1]; p: [1,3]; n: [-1,1]; z: [0,0]",
		},
		{"infinite sides", "ROWS| G g| L l| E e|RHS| g -10E20 l INF|RANGES| e 1e30|ENDATA", "min 0; g: [-Inf,+Inf]; l: [-Inf,+Inf]; e: [0,+Inf]"},
	})
}

func TestMPSBounds(t *testing.T) {
	var cases []accepted
	for records, want := range map[string]string{
		"UP b x 4": "[0,4]", "UP x -4": "[0,-4]", "LO b x -1": "[-1,+Inf]", "FX b x 2": "[2,2]", "FR x": "[-Inf,+Inf]",
		"UP b x 4| MI b x": "[-Inf,4]", "PL b x": "[0,+Inf]", "BV b x 1": "[0,1] int", "BV x $ c": "[0,1] int",
		"LI b x 2": "[2,+Inf] int", "UI b x 2": "[0,2] int", "LO b x -1e20| UP b x Infinity": "[-Inf,+Inf]",
		"UP b x 4| UP b x 4.0": "[0,4]", "UP b x 1e999": "[0,+Inf]",
	} {
		cases = append(cases, accepted{records, "ROWS| N obj|COLUMNS| x obj 1|BOUNDS| " + records + "|ENDATA", "min 0; x 1 " + want})
	}
	for records, want := range map[string]string{"": "[0,1]", "LO b x 0": "[0,+Inf]", "MI b x": "[-Inf,+Inf]", "UP b x 5": "[0,5]"} {
		cases = append(cases, accepted{"marked " + records, mpsMarked + "BOUNDS| " + records + "|ENDATA", "min 0; x 1 " + want + " int; c: [-Inf,0]"})
	}
	testAccepted(t, "m.mps", cases)
}

func TestMPSRefusals(t *testing.T) {
	testRefused(t, "m.mps", false, []refused{
		{mpsBody, 7, "truncated"},
		{"<html>", 1, "MPS section"},
		{"OBJSENSE UP|ENDATA", 1, "MIN or MAX"},
		{"OBJNAME c|" + mpsBody + "ENDATA", 1, "not an N row"},
		{mpsRows + " X d|", 4, "row type"},
		{mpsRows + " G c|", 4, "line 3"},
		{mpsRows + " G|", 4, "no name"},
		{mpsColumns + " x d 1|", 6, `unknown row "d"`},
		{mpsColumns + " y c|", 6, "no value"},
		{mpsColumns + " y c NaN|", 6, "not a number"},
		{mpsColumns + " y c 0x1p2|", 6, "not a number"},
		{mpsColumns + " y c 1,5|", 6, "decimal comma"},
		{mpsColumns + " y c 1e20|", 6, "coefficient"},
		{mpsColumns + " M 'MARKER' 'ORG'|", 6, "marker"},
		{mpsColumns + " y c 1| x c 3|ENDATA", 7, "2 on line 5 but 3 on line 7"},
		{mpsColumns + " x obj 3|ENDATA", 6, "1 on line 5 but 3 on line 6"},
		{mpsBody + " rhs c 4|", 8, "3 on line 7 but 4 on line 8"},
		{mpsBody + " rhs d 4|", 8, `unknown row "d"`},
		{mpsBody + " rhs obj inf|ENDATA", 8, "coefficient"},
		{mpsColumns + "RHS| c -inf|ENDATA", 7, "upper limit"},
		{mpsBody + "BOUNDS| UP b y 1|", 9, `unknown column "y"`},
		{mpsBody + "BOUNDS| UP x|", 9, "no value"},
		{mpsBody + "BOUNDS| UP b x|", 9, "no value"},
		{mpsBody + "BOUNDS| XX b x 1|", 9, "bound type"},
		{mpsBody + "BOUNDS| LO b x 1e30|", 9, "lower limit"},
		{mpsBody + "BOUNDS| UP b x 1| FX b x 2|", 10, "1 on line 9 but 2 on line 10"},
	})
	testRefused(t, "m.mps", true, []refused{
		{mpsBody + "BOUNDS| SC b x 1|", 9, "semi-continuous"},
		{mpsBody + "BOUNDS| SI b x 1|", 9, "semi-integer"},
		{mpsBody + "SOS| S1 SOS s 1|", 9, "SOS"},
		{mpsColumns + " S1 s 'MARKER' 'SOSORG'|", 6, "SOS"},
		{mpsBody + "INDICATORS| IF c x 1|", 9, "INDICATORS"},
		{mpsBody + "QUADOBJ| x x 1|", 9, "QUADOBJ"},
		{mpsBody + "QMATRIX| x x 1|", 9, "QMATRIX"},
		{mpsBody + "QSECTION obj| x x 1|", 9, "QSECTION"},
		{mpsBody + "QCMATRIX c| x x 1|", 9, "QCMATRIX"},
		{"ROWS| N obj 2 1 0 0|", 2, "multiple objectives"},
	})
}

func TestPuLPMaximisationNeedsASense(t *testing.T) {
	text := file("*SENSE:Maximize|" + mpsBody + "ENDATA")
	if _, err := modelfile.Parse("m.mps", text); !errors.Is(err, modelfile.ErrAmbiguousSense) {
		t.Errorf("got %v", err)
	}
	if got := describe(must(modelfile.Parse("m.mps", text, modelfile.WithSense(model.Maximize)))); got != "max "+mpsModel {
		t.Errorf("got %s", got)
	}
}

func TestIgnoredDataIsReported(t *testing.T) {
	var warnings []string
	m := must(modelfile.Parse("m.mps",
		file(mpsColumns+" y c 1e-9|RHS| a c 3| b c 4| b obj 1|RANGES| a c 1| r c 2|BOUNDS| UP a x 5| UP u x 6|ENDATA"),
		modelfile.WithWarnings(func(message string) { warnings = append(warnings, message) })))
	if got := describe(m); got != "min 0; x 1 [0,5]; y 0 [0,+Inf]; c: 2 x [2,3]" {
		t.Errorf("got %s", got)
	}
	want := []string{`RHS set "b"`, `RANGES set "r"`, `BOUNDS set "u"`, "dropped"}
	if len(warnings) != len(want) {
		t.Fatalf("warnings: %q", warnings)
	}
	for k := range want {
		if !strings.Contains(warnings[k], want[k]) {
			t.Errorf("%q does not say %s", warnings[k], want[k])
		}
	}
}
