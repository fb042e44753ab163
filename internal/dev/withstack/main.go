// Withstack runs a command while the local servers are up, and then stops those that it started.
//
//	withstack hive,mysql go test -tags integration ./...
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "withstack:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: withstack SERVICE,... COMMAND [ARGUMENT...]")
	}
	services := strings.Split(args[0], ",")
	command := args[1:]

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	servers, err := stack.Open(os.Stderr)
	if err != nil {
		return err
	}
	release, err := servers.Borrow(ctx, services...)
	if err != nil {
		return err
	}

	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	err = cmd.Run()
	return errors.Join(err, release())
}
