package hbasesink

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"
	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/proto"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
)

// A packedPut brings its cells in one buffer. The gohbase of our go.mod makes seven slices of each cell,
// and spends most of a job's CPU on them.
type packedPut struct {
	*hrpc.Mutate
	cells []byte
	count int32
}

// cellSerializer is what that gohbase looks for in a call. Later versions, which pack cells themselves, do not.
type cellSerializer interface {
	SerializeCellBlocks() (proto.Message, [][]byte, uint32)
}

func (p *packedPut) SerializeCellBlocks() (proto.Message, [][]byte, uint32) {
	request := p.ToProto().(*pb.MutateRequest)
	request.Mutation.AssociatedCellCount = &p.count
	return request, [][]byte{p.cells}, uint32(len(p.cells))
}

func (f *flight) put(ctx context.Context, hbase client, m *hbasemap.Mutation, options []option) error {
	sender, sends := hbase.(gohbase.RPCClient)
	_, packs := hrpc.Call(&hrpc.Mutate{}).(cellSerializer)
	if !sends || !packs {
		request, err := hrpc.NewPut(ctx, []byte(f.table), m.Key, byFamily(m.Puts), options...)
		if err == nil {
			_, err = hbase.Put(request)
		}
		return err
	}
	request, err := hrpc.NewPut(ctx, []byte(f.table), m.Key, nil, options...)
	if err == nil {
		_, err = sender.SendRPC(&packedPut{request, pack(m), int32(len(m.Puts))})
	}
	return err
}

// pack writes each put as a KeyValue, after its length.
func pack(m *hbasemap.Mutation) []byte {
	const putType, lengths, keyFields = 4, 4 + 4, 2 + 1 + 8 + 1
	timestamp, size := int64(math.MaxInt64), 0 // which stands for the server's clock
	if m.Timestamp != nil {
		timestamp = *m.Timestamp
	}
	for _, c := range m.Puts {
		size += 4 + lengths + keyFields + len(m.Key) + len(c.Family) + len(c.Qualifier) + len(c.Value)
	}
	b, order := make([]byte, 0, size), binary.BigEndian
	for _, c := range m.Puts {
		key := keyFields + len(m.Key) + len(c.Family) + len(c.Qualifier)
		b = order.AppendUint32(b, uint32(lengths+key+len(c.Value)))
		b = order.AppendUint32(order.AppendUint32(b, uint32(key)), uint32(len(c.Value)))
		b = append(order.AppendUint16(b, uint16(len(m.Key))), m.Key...)
		b = append(append(append(b, byte(len(c.Family))), c.Family...), c.Qualifier...)
		b = append(append(order.AppendUint64(b, uint64(timestamp)), putType), c.Value...)
	}
	return b
}
