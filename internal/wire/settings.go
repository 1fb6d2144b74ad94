package wire

import (
	"fmt"

	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver/param"
)

// Options is a function that has options.
type Options interface{ Declare(*param.Table) }

// OptionsOf binds a table to a function's options.
func OptionsOf(function Options) *param.Table {
	table := new(param.Table)
	function.Declare(table)
	return table
}

// Values lists a table's values: all, or those that differ from the defaults.
func Values(table *param.Table, all bool) map[string]any {
	values := map[string]any{}
	for _, p := range table.Params {
		if all || p.Value() != p.Default {
			values[p.Name] = p.Value()
		}
	}
	return values
}

// EncodeSettings sends a value of a type that the wire lacks as its text, which is how a param.Table reads it anyway.
func EncodeSettings(values map[string]any) *pb.Settings {
	if len(values) == 0 {
		return nil
	}
	settings := &pb.Settings{Values: make(map[string]*pb.Value, len(values))}
	for name, value := range values {
		encoded := new(pb.Value)
		switch value := value.(type) {
		case bool:
			encoded.Kind = &pb.Value_Flag{Flag: value}
		case int64:
			encoded.Kind = &pb.Value_Integer{Integer: value}
		case float64:
			encoded.Kind = &pb.Value_Real{Real: value}
		case param.Content:
			encoded.Kind = &pb.Value_Content{Content: []byte(value)}
		default:
			encoded.Kind = &pb.Value_Text{Text: Text(fmt.Sprint(value))}
		}
		settings.Values[Text(name)] = encoded
	}
	return settings
}

// DecodeSettings is the inverse of EncodeSettings.
func DecodeSettings(settings *pb.Settings) map[string]any {
	if len(settings.GetValues()) == 0 {
		return nil
	}
	values := make(map[string]any, len(settings.Values))
	for name, value := range settings.Values {
		switch kind := value.GetKind().(type) {
		case *pb.Value_Flag:
			values[name] = kind.Flag
		case *pb.Value_Integer:
			values[name] = kind.Integer
		case *pb.Value_Real:
			values[name] = kind.Real
		case *pb.Value_Content:
			values[name] = param.Content(kind.Content)
		default:
			values[name] = value.GetText()
		}
	}
	return values
}
