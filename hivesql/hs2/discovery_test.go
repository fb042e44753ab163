package hs2_test

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// withLength makes a packet or a string of ZooKeeper's protocol.
func withLength(b []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(b))), b...)
}

func readPacket(conn net.Conn) ([]byte, error) {
	var length uint32
	if err := binary.Read(conn, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	packet := make([]byte, length)
	_, err := io.ReadFull(conn, packet)
	return packet, err
}

// listThenStall is a ZooKeeper that lists four nodes, and then says no more.
func listThenStall(conn net.Conn) {
	if _, err := readPacket(conn); err != nil {
		return
	}
	session := binary.BigEndian.AppendUint32(nil, 0)        // the protocol's version
	session = binary.BigEndian.AppendUint32(session, 30000) // the timeout
	session = binary.BigEndian.AppendUint64(session, 1)     // the session's ID
	session = append(session, withLength(nil)...)           // its password
	_, _ = conn.Write(withLength(session))

	request, err := readPacket(conn)
	if err != nil {
		return
	}
	const idSize, zxidSize, errorSize, statSize = 4, 8, 4, 68
	nodes := []string{"a", "b", "c", "d"}
	reply := make([]byte, idSize+zxidSize+errorSize)
	copy(reply, request[:idSize])
	reply = binary.BigEndian.AppendUint32(reply, uint32(len(nodes)))
	for _, node := range nodes {
		reply = append(reply, withLength([]byte(node))...)
	}
	reply = append(reply, make([]byte, statSize)...)
	_, _ = conn.Write(withLength(reply))

	_, _ = io.Copy(io.Discard, conn)
}

func TestAZooKeeperThatStallsMidwayHoldsNobody(t *testing.T) {
	url := listen(t, listThenStall) + ";serviceDiscoveryMode=zooKeeper"

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	start := time.Now()
	_, err := hs2.Open(ctx, url, nil)
	if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took > time.Second {
		t.Errorf("%v, after %v", err, took)
	}

	_, err = hs2.Open(t.Context(), url, &hs2.Options{ConnectTimeout: 200 * time.Millisecond})
	live.WantError(t, err, "no answer from ZooKeeper")
}
