package hbasesink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/transfer"
)

// Options tunes a sink. Nil is fine.
type Options struct {
	// Create makes the table if it is missing: in the default namespace, with one version of each cell, and
	// with a region for each bucket of the key's Salter.
	Create bool
	// User is who HBase takes us for. The default is root.
	User string
	// Timeout limits each attempt at a put, of which there are five at most, and each check. The default is 15 seconds.
	Timeout time.Duration
	// MaxBytes bounds the rows that are not yet acknowledged. The default is 8 MiB.
	MaxBytes int64
}

// Sink is a transfer.Sink for one HBase table. A row with no cell to write or delete counts as skipped.
type Sink struct {
	cluster
	mapping *hbasemap.Mapping

	encoder *hbasemap.Encoder
	ledger  *transfer.Ledger
	flight  *flight
}

// New returns a sink for "table" or "namespace:table". The address is ZooKeeper's hosts, and HBase's root
// there if that is not /hbase: "zk1:2181,zk2:2181/hbase1".
func New(address, table string, mapping *hbasemap.Mapping, opts *Options) *Sink {
	o := *cmp.Or(opts, &Options{})
	o.User, o.Timeout, o.MaxBytes = cmp.Or(o.User, "root"), cmp.Or(max(0, o.Timeout), 15*time.Second), cmp.Or(max(0, o.MaxBytes), 8<<20)
	return &Sink{cluster: newCluster(address, table, o), mapping: cmp.Or(mapping, &hbasemap.Mapping{})}
}

// Prepare checks ZooKeeper, the table, its families and the salt of a few keys, and creates the table if it may. Begin calls it.
func (s *Sink) Prepare(ctx context.Context) error {
	if err := s.prepare(ctx, s.mapping); err != nil {
		return fmt.Errorf("HBase table %s: %w", s.table, err)
	}
	return nil
}

// Begin implements transfer.Sink.
func (s *Sink) Begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) (err error) {
	if s.flight != nil {
		return errors.New("hbasesink: the sink is in use by another run")
	}
	if s.encoder, err = s.mapping.Encoder(schema); err != nil {
		return fmt.Errorf("the mapping for %s: %w", s.table, err)
	}
	if err := s.Prepare(ctx); err != nil {
		return err
	}
	s.ledger, s.flight = ledger, newFlight(ctx, &s.cluster)
	return nil
}

var errNotBegun = errors.New("hbasesink: Begin has not succeeded")

// Write implements transfer.Sink.
func (s *Sink) Write(ctx context.Context, b *transfer.Batch) error {
	if s.flight == nil {
		return errNotBegun
	}
	defer s.flight.stopWith(ctx)()
	maxKey := 32764 - len(s.table) // a key must also fit in the name of a region
	for i := range b.Len() {
		m, err := s.encoder.Encode(b.Row(i))
		if len(m.Key) > maxKey {
			err = &transfer.RowError{Err: fmt.Errorf("its key has %d bytes, and the limit is %d", len(m.Key), maxKey)}
		}
		if bad, ok := errors.AsType[*transfer.RowError](err); ok {
			bad.Origin, bad.Row = b.Origin(i), b.Row(i)
			err = s.ledger.Reject(bad)
		} else if len(m.Puts)+len(m.Deletes) == 0 {
			s.ledger.Skip(1)
		} else {
			err = s.flight.add(change{Mutation: m, origin: b.Origin(i)})
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Commit implements transfer.Sink.
func (s *Sink) Commit(ctx context.Context) error {
	if s.flight == nil {
		return errNotBegun
	}
	defer s.flight.stopWith(ctx)()
	if err := s.flight.wait(); err != nil {
		return errors.Join(err, s.Abort(ctx))
	}
	s.flight.close()
	s.flight = nil
	return nil
}

// Abort implements transfer.Sink.
func (s *Sink) Abort(context.Context) error {
	if s.flight != nil {
		s.flight.close()
		s.ledger.Kept(s.flight.acknowledged.Load())
		s.flight = nil
	}
	return nil
}
