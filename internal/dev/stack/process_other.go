//go:build !unix

package stack

import (
	"errors"
	"os/exec"
)

var errNeedsUnix = errors.New("the local servers need Linux or macOS: on Windows, use WSL")

func startDetached(*exec.Cmd, string) error { return errNeedsUnix }
func isLocked(string) bool                  { return false }
func killGroup(int) error                   { return errNeedsUnix }
