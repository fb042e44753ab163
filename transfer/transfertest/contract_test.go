package transfertest_test

import (
	"errors"
	"testing"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func TestSourceKeepsTheContract(t *testing.T) {
	rows := []transfer.Row{transfertest.Row("a"), {transfer.Null()}, transfertest.Row("")}
	transfertest.TestSource(t, rows, func(*testing.T) transfer.Source {
		return transfertest.NewSource(transfer.Strings("s"), rows...)
	})
}

func TestSinkKeepsTheContract(t *testing.T) {
	transfertest.TestSink(t, func(*testing.T) transfertest.Target {
		sink := &transfertest.Sink{Check: func(row transfer.Row) error {
			if row[0].IsNull() {
				return errors.New("no id")
			}
			return nil
		}}
		return transfertest.Target{
			Sink:   func() transfer.Sink { return sink },
			Rows:   func() []transfer.Row { return sink.Rows },
			BadRow: transfer.Row{transfer.Null(), transfer.Null()},
		}
	})
}
