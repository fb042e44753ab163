package examples

import (
	"errors"
	"os"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// read returns the text of a file.
func read(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	live.Must(t, err)
	return string(data)
}

// same fails the test unless got equals want.
func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%.3000s\nwant\n%.3000s", got, want)
	}
}

// holds fails the test unless text holds each of the pieces.
func holds(t *testing.T, text string, pieces ...string) {
	t.Helper()
	live.WantError(t, errors.New(text), pieces...)
}
