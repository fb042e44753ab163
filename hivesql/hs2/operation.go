package hs2

import (
	"context"
	"errors"
	"time"

	"github.com/beltran/gohive/hiveserver"
)

// A cancelled call returns within the sum of these.
const (
	cancelTimeout  = 650 * time.Millisecond
	abandonTimeout = 200 * time.Millisecond
)

// An operation is one statement on the server.
type operation struct {
	session *Session
	handle  *hiveserver.TOperationHandle // nil until the server has compiled the statement
	ended   bool
}

func (o *operation) run(ctx context.Context, sql string) error {
	err := o.call(ctx, func(ctx context.Context, hive *hiveserver.TCLIServiceClient) error {
		request := &hiveserver.TExecuteStatementReq{SessionHandle: o.session.handle, Statement: sql, RunAsync: true}
		reply, err := checked(hive.ExecuteStatement(ctx, request))
		if err != nil {
			return err
		}
		if o.handle = reply.OperationHandle; o.handle == nil {
			return errors.New("the reply from Hive names no operation")
		}
		return nil
	})
	for pause := time.Millisecond; err == nil; pause = min(2*pause, 100*time.Millisecond) {
		var finished bool
		finished, err = o.poll(ctx)
		if logErr := o.passLog(ctx); finished && err == nil {
			return logErr
		}
		if err == nil {
			_ = sleep(ctx, pause) // the next poll sees a cancellation, and stops the statement
		}
	}
	return err
}

func (o *operation) poll(ctx context.Context) (finished bool, err error) {
	err = o.call(ctx, func(ctx context.Context, hive *hiveserver.TCLIServiceClient) error {
		reply, err := checked(hive.GetOperationStatus(ctx, &hiveserver.TGetOperationStatusReq{OperationHandle: o.handle}))
		if err != nil {
			return err
		}
		if reply.OperationState == nil {
			return errors.New("the reply from Hive has no state")
		}
		switch *reply.OperationState {
		case hiveserver.TOperationState_FINISHED_STATE:
			finished = true
		case hiveserver.TOperationState_INITIALIZED_STATE, hiveserver.TOperationState_PENDING_STATE, hiveserver.TOperationState_RUNNING_STATE:
		case hiveserver.TOperationState_ERROR_STATE:
			return newError(reply.GetErrorMessage(), reply.GetSqlState(), reply.GetErrorCode(), nil)
		default:
			return &Error{Message: "the server stopped the statement: " + reply.OperationState.String()}
		}
		return nil
	})
	return finished, err
}

func (o *operation) passLog(ctx context.Context) error {
	const logs, linesPerFetch = 1, 1000
	for onLog, more := o.session.server.OnLog, true; onLog != nil && more; {
		reply, err := o.fetch(ctx, logs, linesPerFetch)
		if err != nil {
			return ctx.Err() // a server may keep no log, and that is no reason to fail the statement
		}
		var lines []string
		if columns := reply.Results.Columns; len(columns) == 1 && columns[0].StringVal != nil {
			lines = columns[0].StringVal.Values
		}
		for _, line := range lines {
			onLog(line)
		}
		more = len(lines) == linesPerFetch
	}
	return nil
}

func (o *operation) fetch(ctx context.Context, what int16, rows int) (reply *hiveserver.TFetchResultsResp, err error) {
	err = o.call(ctx, func(ctx context.Context, hive *hiveserver.TCLIServiceClient) (err error) {
		reply, err = checked(hive.FetchResults(ctx, &hiveserver.TFetchResultsReq{OperationHandle: o.handle, MaxRows: int64(rows), FetchType: what}))
		if err == nil && reply.Results == nil {
			err = errors.New("the reply from Hive has no rows part")
		}
		return err
	})
	return reply, err
}

// call makes one remote call. If ctx ends meanwhile, it stops the statement through a second connection,
// which frees the first one, and so keeps the session alive.
func (o *operation) call(ctx context.Context, rpc func(context.Context, *hiveserver.TCLIServiceClient) error) error {
	if o.session.isClosed() {
		return ErrClosed
	}
	started := o.handle != nil
	if ctx.Err() != nil && (!started || o.ended) {
		return ctx.Err()
	}
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	result := make(chan error, 1)
	if ctx.Err() == nil {
		go func() { result <- rpc(patient, api(o.session.link)) }()
		select {
		case err := <-result:
			return err
		case <-ctx.Done():
		}
	} else {
		result <- nil
	}
	defer time.AfterFunc(cancelTimeout, giveUp).Stop()
	var err error
	if started {
		err = o.cancel(patient)
		<-result //nolint:errcheck // the cancellation is the error to report
	} else if <-result == nil {
		err = o.cancel(patient)
	}
	o.ended = true
	if err != nil || patient.Err() != nil {
		_ = o.session.closeWithin(abandonTimeout)
	}
	return ctx.Err()
}

func (o *operation) cancel(ctx context.Context) error {
	s := o.session
	side := s.link
	if !s.server.http { // over HTTP the cookies must go along, to reach the same server
		var err error
		if side, err = s.server.dial(ctx); err != nil {
			return err
		}
		defer side.close()
	}
	// The status is of no interest: a statement that has just finished cannot be cancelled.
	_, err := api(side).CancelOperation(ctx, &hiveserver.TCancelOperationReq{OperationHandle: o.handle})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelled = append(s.cancelled, o)
	return err
}

// close frees the statement on the server. A failure here changes no result, and the session's end frees it too.
func (o *operation) close() {
	if o.handle != nil && !o.ended && !o.session.isClosed() {
		ctx, cancel := withReplyTimeout(context.Background(), closeTimeout)
		defer cancel()
		_, _ = api(o.session.link).CloseOperation(ctx, &hiveserver.TCloseOperationReq{OperationHandle: o.handle})
	}
	o.ended = true
}
