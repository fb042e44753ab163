package cli

import (
	"context"
	"os"

	"github.com/hivebridge/hivebridge/internal/ctxio"
	"github.com/hivebridge/hivebridge/internal/folder"
)

// Open is os.Open that ends with its context, since opening a named pipe waits for a writer.
func Open(ctx context.Context, name string) (*os.File, error) {
	return ctxio.Call(ctx, func() (*os.File, error) { return os.Open(name) })
}

// Contains reports whether path is dir, or lies below it.
func Contains(dir, path string) bool { return folder.Contains(dir, path) }
