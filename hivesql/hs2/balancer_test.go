//go:build compat

package hs2_test

import (
	"context"
	"errors"
	"io"
	"net"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

// balance stands for a load balancer. It sends connection number n, from 0, to the server that choose names.
func balance(t *testing.T, choose func(n int64) string) string {
	hostPort := regexp.MustCompile(`127\.0\.0\.1:\d+`)
	var connections atomic.Int64
	return listen(t, func(client net.Conn) {
		server, err := net.Dial("tcp", hostPort.FindString(choose(connections.Add(1)-1)))
		if err != nil {
			return
		}
		var replies sync.WaitGroup
		replies.Go(func() { _, _ = io.Copy(client, server) })
		_, _ = io.Copy(server, client)
		_ = server.Close()
		replies.Wait()
	})
}

func TestBalancerACancelThatReachesAnotherServerStillStopsTheStatement(t *testing.T) {
	const rows, sleepMillis = "120", "100"
	other := live.Address(t, stack.Hive4)

	for name, isOurs := range map[string]func(n int64) bool{
		"round robin": func(n int64) bool { return n%2 == 0 },
		"never again": func(n int64) bool { return n == 0 },
	} {
		t.Run(name, func(t *testing.T) {
			hive := live.NewHive(t, "CREATE TABLE done (slept string)")
			url := balance(t, func(n int64) string {
				if isOurs(n) {
					return hive.URL
				}
				return other
			})
			session := open(t, url+hive.Database, nil)

			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
			defer cancel()
			err := session.Exec(ctx, "INSERT INTO done SELECT reflect('java.lang.Thread', 'sleep', "+
				sleepMillis+"L + 0 * n) FROM (SELECT posexplode(split(space("+rows+"), ' ')) AS (n, s)) numbers")
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Fatal(err)
			}

			time.Sleep(15 * time.Second) // long enough for the insert to finish, had it gone on
			written, err := session.QueryAll(t.Context(), "SELECT * FROM done")
			live.Must(t, err)
			live.Want(t, written, "")
		})
	}
}
