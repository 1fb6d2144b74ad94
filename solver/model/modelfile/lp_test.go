package modelfile_test

import "testing"

const (
	lpHead  = "Minimize| obj: x + y|Subject To|" // lines 1 to 3
	lpModel = "min 0; x 1 [0,+Inf]; y 1 [0,+Inf]"
)

func TestLPLayout(t *testing.T) {
	testAccepted(t, "m.lp", []accepted{
		{"nothing", "min|end", "min 0"},
		{"empty objective", "MAXIMUM| obj:|such  that| x >= 1|END", "max 0; x 0 [0,+Inf]; c0: 1 x [1,+Inf]"},
		{"constants and repeats", "max 2 + x - 3 x + 5|s.t.|end", "max 7; x -2 [0,+Inf]"},
		{"one line", "min x + y st c: x >= 1 d: y <= 2 end", lpModel + "; c: 1 x [1,+Inf]; d: 1 y [-Inf,2]"},
		{"colons after headers", "Minimize|x + y|Subject To:| x >= 1|End", lpModel + "; c0: 1 x [1,+Inf]"},
		{"Pyomo", "\\* m *\\|min |o:|+1 x|+1 y||s.t.||c_u_:|+1 x|<= 10E20||bounds|   0 <= x <= +inf|end", lpModel + "; c_u_: 1 x [-Inf,+Inf]"},
		{"empty sections", lpHead + "bounds|gen|semi|SOS|Semi-Continuous|end|trailing text [", lpModel},
		{"lazy rows and user cuts", lpHead + "User Cuts| u: x >= 1|Lazy Constraints 2| l: y >= 2|End", lpModel + "; l: 1 y [2,+Inf]"},
		{
			"names", "min x[1,2] + x(1_2) + inflow + 2e1 e1 + 3e + a#.{}@! + x[-1] + größe|end",
			"min 0; x[1,2] 1 [0,+Inf]; x(1_2) 1 [0,+Inf]; inflow 1 [0,+Inf]; e1 20 [0,+Inf]; e 3 [0,+Inf]; " +
				"a#.{}@! 1 [0,+Inf]; x[-1] 1 [0,+Inf]; größe 1 [0,+Inf]",
		},
		{
			"keywords as names", "min| 2 st + end|st| bounds: end >= 1| bin + st >= 2|bounds| end <= 3| gen free|general| end|end",
			"min 0; st 2 [0,+Inf]; end 1 [0,3] int; bin 0 [0,+Inf]; gen 0 [-Inf,+Inf]; bounds: 1 end [1,+Inf]; c1: 1 st 1 bin [2,+Inf]",
		},
	})
}

func TestLPRows(t *testing.T) {
	var cases []accepted
	for text, want := range map[string]string{
		"3x+2y<4":                  "c0: 3 x 2 y [-Inf,4]",
		"r: x > -1":                "r: 1 x [-1,+Inf]",
		"r : x =< 1":               "r: 1 x [-Inf,1]",
		"1-a: x => 1":              "1-a: 1 x [1,+Inf]",
		"r:| y \\ + z|- - x =|- 2": "r: 1 x 1 y [-2,-2]",
		"2 <= x + y <= 5":          "c0: 1 x 1 y [2,5]",
		"r: 5 >= 2 x + 1 >= -inf":  "r: 2 x [-Inf,4]",
		"r: -2 <= 3 x":             "r: 3 x [-2,+Inf]",
		"x + 2 x - y + y >= 1":     "c0: 3 x [1,+Inf]",
		"3 + x - 1 = 5":            "c0: 1 x [3,3]",
		"r: >= -1":                 "r: [-1,+Inf]",
		"r: 0 <= 3| x >= 1":        "r: [-Inf,3]; c1: 1 x [1,+Inf]",
		"x >= 1|-y >= -2":          "c0: 1 x [1,+Inf]; c1: -1 y [-2,+Inf]",
		"2 * x >= 1":               "c0: 2 x [1,+Inf]",
	} {
		cases = append(cases, accepted{text, lpHead + text + "|End", lpModel + "; " + want})
	}
	testAccepted(t, "m.lp", cases)
}

func TestLPBounds(t *testing.T) {
	var cases []accepted
	for text, want := range map[string]string{
		"bounds|8 >= y >= 1": "[1,8]", "bounds|y = 2": "[2,2]", "bounds|-3 <= y": "[-3,+Inf]", "bounds|y <= -2": "[0,-2]",
		"bounds|y <= 5|y Free": "[-Inf,5]", "bounds|-INFINITY <= y <= 1e20": "[-Inf,+Inf]", "integers|y": "[0,+Inf] int",
		"bin|y": "[0,1] int", "binaries y|bounds|0.5 <= y <= 7": "[0.5,1] int", "bounds|y free|binary|y": "[0,1] int",
	} {
		cases = append(cases, accepted{text, "min|st|" + text + "|end", "min 0; y 0 " + want})
	}
	testAccepted(t, "m.lp", cases)
}

func TestLPRefusals(t *testing.T) {
	testRefused(t, "m.lp", false, []refused{
		{"obj: x", 1, "Minimize or Maximize"},
		{lpHead + "x >= 1|", 4, "no End"},
		{lpHead + "x +", 4, "no End"},
		{"min x y|end", 1, `found "y"`},
		{"min x + inf|end", 1, "coefficient"},
		{lpHead + "x y >= 1|end", 4, `found "y"`},
		{lpHead + "x >= y|end", 4, "a number"},
		{lpHead + "x >= 2 y|+ x <= 3|end", 4, "end of the row"},
		{lpHead + "x >= nan|end", 4, "not a number"},
		{lpHead + "NaN x >= 1|end", 4, "not a number"},
		{lpHead + "1,5 x >= 1|end", 4, "decimal comma"},
		{lpHead + "x >= 1,5|end", 4, "decimal comma"},
		{lpHead + "1.2.3 x >= 1|end", 4, "1.2.3"},
		{lpHead + "1e20 x|>= 1|end", 4, "coefficient"},
		{lpHead + "x >= inf|end", 4, "lower limit"},
		{lpHead + "1 <= x >= 2|end", 4, "both"},
		{lpHead + "bounds|2 x <= 1|end", 5, "a bound"},
		{lpHead + "general|x 3|end", 5, "a variable"},
	})
	testRefused(t, "m.lp", true, []refused{
		{"min x + [ x^2 ] / 2|end", 1, "quadratic"},
		{"min x * y|end", 1, "quadratic"},
		{lpHead + "q: [ x * y ] <= 1|end", 4, "quadratic"},
		{lpHead + "x^2 <= 1|end", 4, "quadratic"},
		{lpHead + "y = 1 -> x <= 1|end", 4, "indicator"},
		{lpHead + "SOS|s: S1:: x:1 y:2|end", 5, "SOS"},
		{lpHead + "Semi-continuous|x|end", 5, "semi-continuous"},
		{lpHead + "General Constraints|g: x = MAX ( y , 1 )|end", 5, "general constraints"},
		{"Maximize multi-objectives|a: Priority=2|x|end", 1, "multi-objectives"},
	})
}
