package hiveload

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/hivebridge/hivebridge/internal/folder"
)

// A spool is a local folder for files that are on their way to Hive.
type spool struct {
	*folder.Scratch
	dir string // within the scratch folder, under a name that cannot be guessed
}

func newSpool(opts Options) (*spool, error) {
	scratch, err := folder.NewScratch(cmp.Or(opts.SpoolDir, os.TempDir()), "hivebridge")
	if err != nil {
		return nil, err
	}
	mode := ownerOnly
	if opts.HDFS == nil {
		mode = unlisted // HiveServer2 reads these very files, maybe as another user
	}
	dir := filepath.Join(scratch.Path, rand.Text())

	err = errors.Join(os.Chmod(scratch.Path, mode), os.Mkdir(dir, 0o755))
	if err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	return &spool{Scratch: scratch, dir: dir}, nil
}
