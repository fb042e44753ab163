package hs2

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-zookeeper/zk"
)

// readActiveServer finds the server of an active and passive pair that takes sessions.
func (t *target) readActiveServer(conn *zk.Conn) ([]*server, error) {
	// The servers add to the namespace's name, by whether they use Kerberos.
	for _, suffix := range []string{"-sasl", "-unsecure"} {
		records, err := readChildren(conn, "/"+t.namespace+suffix+"/instances")
		if err != nil && !errors.Is(err, zk.ErrNoNode) {
			return nil, err
		}
		for _, record := range records {
			if settings, isActive := parseRecord(record); isActive {
				return []*server{t.withSettings(settings)}, nil
			}
		}
	}
	return nil, nil
}

// parseRecord reads the JSON with which a server registers. Its settings stand beside its list of endpoints.
func parseRecord(record []byte) (settings map[string]string, isActive bool) {
	type endpoint struct {
		API string `json:"api"`
	}
	var fields map[string]json.RawMessage
	var endpoints []endpoint
	if json.Unmarshal(record, &fields) != nil || json.Unmarshal(fields["internal"], &endpoints) != nil {
		return nil, false
	}

	settings = map[string]string{}
	for name, field := range fields {
		var value string
		if json.Unmarshal(field, &value) == nil {
			settings[name] = value
		}
	}
	return settings, slices.Contains(endpoints, endpoint{API: "activeEndpoint"})
}

func (t *target) noServerListed() error {
	if t.discovery == activeServer {
		return fmt.Errorf("ZooKeeper lists no active HiveServer2 for %s: check zooKeeperNamespace", t.namespace)
	}
	return fmt.Errorf("ZooKeeper lists no HiveServer2 under /%s: check zooKeeperNamespace", t.namespace)
}
