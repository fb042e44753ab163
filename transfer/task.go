package transfer

import (
	"errors"
	"runtime/debug"
)

// A task is a goroutine whose error, or panic, goes to the goroutine that waits for it.
type task struct {
	done chan struct{}

	// These are set before done is closed.
	err        error
	panicValue any
	panicStack []byte
}

// startTask runs work, and then atEnd, even after a panic.
func startTask(work func() error, atEnd func(*task)) *task {
	t := &task{
		done: make(chan struct{}),
		err:  errors.New("transfer: a source or sink ended its goroutine"), // stands if work never returns
	}
	go func() {
		defer close(t.done)
		defer func() {
			t.panicValue = recover()
			if t.panicValue != nil {
				t.panicStack = debug.Stack()
			}
			atEnd(t)
		}()
		t.err = work()
	}()
	return t
}

// wait returns the task's error, or continues its panic.
func (t *task) wait() error {
	<-t.done
	if t.panicValue == nil {
		return t.err
	}
	// Go prints both panics if the program dies, and gives only the later one to recover.
	// So the caller gets the very value, and a crash still shows where it began.
	defer func() { panic(t.panicValue) }()
	panic("transfer: the panic below began in " + string(t.panicStack))
}
