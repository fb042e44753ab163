package rpcsasl

import "google.golang.org/protobuf/encoding/protowire"

// fields are those of one protobuf message. The HDFS library keeps its generated types to itself.
type fields struct {
	numbers map[protowire.Number]uint64
	bytes   map[protowire.Number][][]byte
}

func parseFields(encoded []byte) (fields, error) {
	f := fields{numbers: map[protowire.Number]uint64{}, bytes: map[protowire.Number][][]byte{}}
	for len(encoded) > 0 {
		field, kind, size := protowire.ConsumeField(encoded)
		if size < 0 {
			return fields{}, errNotRPC
		}
		_, _, tagSize := protowire.ConsumeTag(encoded)
		value := encoded[tagSize:size]
		encoded = encoded[size:]

		switch kind {
		case protowire.VarintType:
			f.numbers[field], _ = protowire.ConsumeVarint(value)
		case protowire.BytesType:
			content, _ := protowire.ConsumeBytes(value)
			f.bytes[field] = append(f.bytes[field], content)
		}
	}
	return f, nil
}

func (f fields) first(field protowire.Number) []byte {
	if len(f.bytes[field]) == 0 {
		return nil
	}
	return f.bytes[field][0]
}

func appendNumber(encoded []byte, field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(encoded, field, protowire.VarintType), value)
}

func appendBytes(encoded []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(encoded, field, protowire.BytesType), value)
}
