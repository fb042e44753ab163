package hbasesink

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"sync"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/internal/retry"
	"github.com/hivebridge/hivebridge/transfer"
)

var (
	// passingException matches what gohbase gives up on, although it passes.
	passingException = regexp.MustCompile(`CallDropped|MultiActionResultTooLarge|PleaseHold|CallQueueTooBig|` +
		`RegionTooBusy|NotServingRegion|RegionMoved`)
	// rowException matches the refusal of a row for its size, its timestamp, or a constraint of the table.
	rowException = regexp.MustCompile(`exceeds limit of|KeyValue size too large|RequestTooBig|` +
		`FailedSanityCheck|ConstraintException`)

	errNoAnswer = errors.New("no answer")
)

// deleteShadow is how long a delete also hides later puts: HBase's clock counts milliseconds.
const deleteShadow = 2 * time.Millisecond

// A sender makes the calls for a change, and tries them again while a failure may pass.
type sender struct {
	table   string
	timeout time.Duration
	policy  retry.Policy
	connect func() client
	logger  *slog.Logger

	mu         sync.Mutex
	client     client
	lastLogged time.Time
}

func newSender(table string, opts Options, connect func() client, logger *slog.Logger) *sender {
	return &sender{
		table:   table,
		timeout: opts.Timeout,
		connect: connect,
		logger:  logger,
		client:  connect(),
		policy: retry.Policy{
			Retryable: mayPass,
			For:       opts.RetryFor,
			Pause:     100 * time.Millisecond,
			MaxPause:  10 * time.Second,
		},
	}
}

func mayPass(err error) bool {
	return errors.Is(err, errNoAnswer) ||
		errors.Is(err, gohbase.ErrClientClosed) ||
		passingException.MatchString(err.Error())
}

// apply is an applyFunc.
func (s *sender) apply(running, rpcCtx context.Context, c *change) error {
	err := s.putAndDelete(running, rpcCtx, c)
	isRefusal := func() bool { return err != nil && rowException.MatchString(err.Error()) }
	if isRefusal() && !c.alone {
		// HBase fails a whole batch for one of its rows, so only a row that goes alone can be blamed.
		c.alone = true
		err = s.putAndDelete(running, rpcCtx, c)
	}

	switch {
	case err == nil:
		return nil
	case isRefusal():
		return &transfer.RowError{Origin: c.origin, Row: c.row, Err: err}
	}
	return fmt.Errorf("writing %v to HBase table %s: %w", c.origin, s.table, err)
}

// putAndDelete sends neither with no cells: such a delete would delete the whole row.
func (s *sender) putAndDelete(running, rpcCtx context.Context, c *change) error {
	if len(c.Puts) > 0 {
		if err := s.call(running, rpcCtx, sendPut, c); err != nil {
			return err
		}
	}
	if len(c.Deletes) > 0 {
		if err := s.call(running, rpcCtx, sendDelete, c); err != nil {
			return err
		}
		time.Sleep(deleteShadow)
	}
	return nil
}

// A sendFunc makes one attempt at one call.
type sendFunc func(ctx context.Context, hbase client, table string, c *change) error

func (s *sender) call(running, rpcCtx context.Context, send sendFunc, c *change) error {
	return s.policy.Do(running, func() error {
		hbase := s.currentClient()
		ctx, cancel := context.WithTimeout(rpcCtx, s.timeout)
		defer cancel()

		err := send(ctx, hbase, s.table, c)
		if err == nil || running.Err() != nil {
			return err
		}
		if errors.Is(err, context.DeadlineExceeded) {
			s.replaceClient(hbase)
			err = fmt.Errorf("%w within %v", errNoAnswer, s.timeout)
		}
		err = withoutTrace(err)
		if mayPass(err) {
			s.logRetry(running, err)
		}
		return err
	})
}

// logRetry speaks once in a while, since thousands of puts fail together.
func (s *sender) logRetry(ctx context.Context, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.lastLogged) >= s.timeout {
		s.lastLogged = time.Now()
		s.logger.WarnContext(ctx, "HBase takes no puts, so they are tried again", "table", s.table, "cause", cause)
	}
}

func (s *sender) currentClient() client {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.client
}

// replaceClient drops a client that has timed out, since one can spin for ever on a dead connection.
func (s *sender) replaceClient(timedOut client) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client == timedOut { // or another put has already replaced it
		s.client.Close()
		s.client = s.connect()
	}
}

func (s *sender) close() { s.currentClient().Close() }

type callOption = func(hrpc.Call) error

func (c *change) callOptions() []callOption {
	options := []callOption{hrpc.Durability(hrpc.SyncWal)}
	if c.Timestamp != nil {
		options = append(options, hrpc.TimestampUint64(uint64(*c.Timestamp)))
	}
	if c.alone {
		options = append(options, hrpc.SkipBatch())
	}
	return options
}

func sendDelete(ctx context.Context, hbase client, table string, c *change) error {
	request, err := hrpc.NewDel(ctx, []byte(table), c.Key, byFamily(c.Deletes), c.callOptions()...)
	if err != nil {
		return err
	}
	_, err = hbase.Delete(request)
	return err
}

func byFamily(cells []hbasemap.CellValue) map[string]map[string][]byte {
	families := map[string]map[string][]byte{}
	for _, cell := range cells {
		if families[cell.Family] == nil {
			families[cell.Family] = make(map[string][]byte, len(cells))
		}
		families[cell.Family][cell.Qualifier] = cell.Value
	}
	return families
}
