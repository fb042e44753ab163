package hivetransform

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/transfer/hivetransform/internal/protocol"
	"github.com/hivebridge/hivebridge/transfer/internal/load/spool"
)

// executable lets anyone who can reach a shipped file run it, since Hive may be another user.
const executable = 0o755

// ship adds the program, its spec and its launcher to the session. It returns the launcher's name.
func (r *run) ship(ctx context.Context) (launcher string, err error) {
	// Hive caches a resource by its name, so each shipment has a new one.
	name := hivesession.TemporaryName("task")
	launcher = name + protocol.LauncherEnding
	program := name + protocol.ProgramEnding
	spec := name + protocol.SpecEnding

	script, err := protocol.Launcher(name, r.opts.Args)
	if err != nil {
		return "", fmt.Errorf("the Args option: %w", err)
	}
	encoded, err := r.spec.Encode()
	if err != nil {
		return "", err
	}
	err = errors.Join(
		writeShipped(filepath.Join(r.spool.Dir, launcher), []byte(script)),
		writeShipped(filepath.Join(r.spool.Dir, spec), encoded),
		copyProgram(filepath.Join(r.spool.Dir, program), r.opts.Program),
	)
	if err != nil {
		return "", err
	}

	files := spool.Files{Dir: r.spool.Dir, Names: []string{launcher, spec, program}}
	if err := r.area.AddFiles(ctx, files); err != nil {
		return "", fmt.Errorf("shipping the program: %w", markRefusal(err))
	}
	return launcher, nil
}

func writeShipped(path string, data []byte) error {
	if err := os.WriteFile(path, data, executable); err != nil {
		return err
	}
	return os.Chmod(path, executable) // the umask may have taken some of that away
}

func copyProgram(path, program string) (err error) {
	if program == "" {
		program, err = os.Executable()
		if err != nil {
			return err
		}
	}
	from, err := os.Open(program)
	if err != nil {
		return fmt.Errorf("the program for the nodes: %w", err)
	}
	defer from.Close()

	to, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Chmod(executable), to.Close())
}
