package param_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/solver/param"
)

type settings struct {
	on     bool
	rounds int64
	limit  float64
	rule   string
}

var defaults = settings{true, 3, math.Inf(1), "best"}

func declared() (*settings, *param.Table) {
	s, t := new(settings), new(param.Table)
	t.Bool(&s.on, "on", true, "")
	t.Int(&s.rounds, "rounds", 3, -1, math.MaxInt64, "")
	t.Float(&s.limit, "limit", math.Inf(1), 0, math.Inf(1), "")
	t.Choice(&s.rule, "rule", []string{"best", "first"}, "")
	t.Reset()
	return s, t
}

func TestResetGivesTheDefaults(t *testing.T) {
	s, table := declared()
	if *s != defaults {
		t.Errorf("got %+v", *s)
	}
	for _, p := range table.Params {
		if p.Value() != p.Default {
			t.Errorf("%s is %v, not %v", p.Name, p.Value(), p.Default)
		}
	}
}

func TestLosslessConversionsAreAccepted(t *testing.T) {
	for _, c := range []struct {
		name        string
		value, want any
	}{
		{"on", false, false}, {"on", "FALSE", false}, {"on", 0, false},
		{"rounds", -1, int64(-1)}, {"rounds", 1e6, int64(1e6)}, {"rounds", "9223372036854775807", int64(math.MaxInt64)},
		{"limit", 2, 2.0}, {"limit", 1.0 / 3, 1.0 / 3}, {"limit", "inf", math.Inf(1)},
		{"rule", "first", "first"},
	} {
		_, table := declared()
		err := table.Set(c.name, c.value)
		if got, _ := table.Get(c.name); err != nil || got != c.want {
			t.Errorf("%s=%v: got %v, %v", c.name, c.value, got, err)
		}
	}
}

func TestRefusalsNameTheParameterAndChangeNothing(t *testing.T) {
	s, table := declared()
	for name, values := range map[string][]any{
		"on":     {2, "yes", nil},
		"rounds": {-2, 1.5, 1e19, math.NaN(), true, ""},
		"limit":  {-1, math.NaN(), "1,5"},
		"rule":   {"worst", 0},
		"absent": {1},
	} {
		for _, value := range values {
			if err := table.Set(name, value); !errors.Is(err, param.ErrInvalid) || !strings.Contains(err.Error(), name) || *s != defaults {
				t.Errorf("%s=%v: got %v and %+v", name, value, err, *s)
			}
		}
	}
	if _, err := table.Get("absent"); !errors.Is(err, param.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
