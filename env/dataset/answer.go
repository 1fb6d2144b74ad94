package dataset

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/branchwork/branchwork/env"
)

// answer is an action as dumps spell it. A number that JSON lacks is text, such as "+Inf".
type answer struct {
	Default  bool           `json:"default,omitempty"`
	Finish   bool           `json:"finish,omitempty"`
	Indices  []int64        `json:"indices,omitempty"`
	Values   []any          `json:"values,omitempty"`
	Settings map[string]any `json:"settings,omitempty"`
}

func encodeAction(action env.Action) string {
	a := answer{Default: action.Default, Finish: action.Finish, Indices: action.Indices, Settings: map[string]any{}}
	for _, value := range action.Values {
		a.Values = append(a.Values, spellable(value))
	}
	for name, value := range action.Settings {
		a.Settings[name] = spellable(value)
	}
	return asJSON(a)
}

func spellable(value any) any {
	if x, ok := value.(float64); ok && (math.IsInf(x, 0) || math.IsNaN(x)) {
		return fmt.Sprint(x)
	}
	return value
}

// decodeAction leaves the numbers in Settings as json.Number, which parameters take without loss.
func decodeAction(text string) (env.Action, error) {
	var a answer
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&a); err != nil {
		return env.Action{}, err
	}
	action := env.Action{Default: a.Default, Finish: a.Finish, Indices: a.Indices, Settings: a.Settings}
	for _, value := range a.Values {
		x, err := strconv.ParseFloat(fmt.Sprint(value), 64)
		if err != nil {
			return action, err
		}
		action.Values = append(action.Values, x)
	}
	return action, nil
}
