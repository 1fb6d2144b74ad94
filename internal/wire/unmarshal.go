package wire

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/branchwork/branchwork/internal/limit"
)

// A value takes about this many bytes once it is decoded, beside its content.
const (
	messageBytes = 128
	sliceBytes   = 24
	numberBytes  = 8
	// deepest is far more than the protocol's messages nest.
	deepest = 32
)

// Unmarshal is proto.Unmarshal under limit.DecodedSize. Two bytes can stand for a whole empty message, so a limit on
// the encoding alone does not bound the memory.
func Unmarshal(data []byte, message proto.Message) error {
	if int64(len(data))*messageBytes > limit.DecodedSize.Most {
		if err := limit.DecodedSize.Check(decodedSize(data, message.ProtoReflect().Descriptor(), deepest)); err != nil {
			return err
		}
	}
	return proto.UnmarshalOptions{DiscardUnknown: true, RecursionLimit: deepest}.Unmarshal(data, message)
}

// decodedSize stops counting above the limit, and at damage, which decoding then reports.
func decodedSize(data []byte, message protoreflect.MessageDescriptor, depth int) (size int64) {
	fields := message.Fields()
	for depth > 0 && size <= limit.DecodedSize.Most {
		number, kind, tag := protowire.ConsumeTag(data)
		if tag < 0 {
			break
		}
		length := protowire.ConsumeFieldValue(number, kind, data[tag:])
		if length < 0 {
			break
		}
		if field := fields.ByNumber(number); field != nil && kind == protowire.BytesType {
			content, _ := protowire.ConsumeBytes(data[tag:])
			size += contentSize(content, field, depth)
		} else {
			size += numberBytes
		}
		data = data[tag+length:]
	}
	return size
}

func contentSize(content []byte, field protoreflect.FieldDescriptor, depth int) int64 {
	switch field.Kind() {
	case protoreflect.MessageKind:
		return messageBytes + decodedSize(content, field.Message(), depth-1)
	case protoreflect.BytesKind, protoreflect.StringKind, protoreflect.DoubleKind:
		return sliceBytes + int64(len(content))
	case protoreflect.Int32Kind:
		return numberBytes / 2 * int64(len(content))
	}
	return numberBytes * int64(len(content))
}
