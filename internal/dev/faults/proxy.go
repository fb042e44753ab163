// Package faults breaks the connections of real servers. Its tests are the fault campaign.
package faults

import (
	"bytes"
	"errors"
	"net"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
)

// Kind is what happens to a connection.
type Kind string

// The kinds of fault.
const (
	Cut   Kind = "cut"
	Reset Kind = "reset"
	Stall Kind = "stall" // nothing more passes either way, until one side hangs up
)

// Fault strikes one connection, once.
type Fault struct {
	Kind Kind
	// It strikes after this many bytes, counted over all connections in both directions, or else at a message
	// to the server that holds Text: before the server has it, or, if Delivered, before it can answer.
	After     int64
	Text      string
	Delivered bool
}

// Network is some proxies that share one fault.
type Network struct {
	// Replacements rewrite what servers send, for those that tell clients where to connect. Each pair has one length.
	Replacements [][2]string

	mu        sync.Mutex
	fault     *Fault
	bytes     int64
	listeners []net.Listener
	open      atomic.Int64
}

var hostPort = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// Proxy returns an address, URL or DSN with its loopback server replaced by a proxy that leads there.
func (n *Network) Proxy(server string) (string, error) {
	target := hostPort.FindString(server)
	if target == "" {
		return "", errors.New("there is no loopback address to proxy")
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	n.listeners = append(n.listeners, l)
	go func() {
		for client, err := l.Accept(); err == nil; client, err = l.Accept() {
			n.open.Add(1)
			go n.serve(client, target)
		}
	}()
	return strings.Replace(server, target, l.Addr().String(), 1), nil
}

// Close stops listening.
func (n *Network) Close() {
	for _, l := range n.listeners {
		_ = l.Close()
	}
}

// Arm sets the next fault, or none. It returns the bytes that passed since the last call, and whether the last fault is unspent.
func (n *Network) Arm(f *Fault) (passed int64, unspent bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	passed, unspent = n.bytes, n.fault != nil
	n.bytes, n.fault = 0, f
	return passed, unspent
}

// Open returns the number of connections.
func (n *Network) Open() int64 { return n.open.Load() }

// strike says how much of data may pass, and what happens then.
func (n *Network) strike(data []byte, toServer bool) (pass int, f *Fault) {
	n.mu.Lock()
	defer n.mu.Unlock()
	before := n.bytes
	n.bytes += int64(len(data))
	switch f = n.fault; {
	case f != nil && f.Text == "" && n.bytes > f.After:
		pass = int(f.After - before)
	case f != nil && f.Text != "" && toServer && bytes.Contains(data, []byte(f.Text)):
		if f.Delivered {
			pass = len(data)
		}
	default:
		return len(data), nil
	}
	n.fault = nil
	return pass, f
}

func (n *Network) serve(client net.Conn, target string) {
	defer n.open.Add(-1)
	defer client.Close()
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	var struck atomic.Bool
	pipe := func(to, from net.Conn) {
		defer client.Close()
		defer server.Close()
		for buffer := make([]byte, 64<<10); ; {
			size, err := from.Read(buffer)
			if err != nil {
				return
			} else if struck.Load() {
				continue
			}
			data := buffer[:size]
			for _, r := range n.Replacements {
				if to == client {
					data = bytes.ReplaceAll(data, []byte(r[0]), []byte(r[1]))
				}
			}
			pass, f := n.strike(data, to == server)
			if f != nil {
				struck.Store(true)
			}
			if _, err := to.Write(data[:pass]); err != nil || f != nil && f.Kind != Stall {
				if f != nil && f.Kind == Reset {
					_ = client.(*net.TCPConn).SetLinger(0)
				}
				return
			}
		}
	}
	var back sync.WaitGroup
	back.Go(func() { pipe(client, server) })
	pipe(server, client)
	back.Wait()
}
