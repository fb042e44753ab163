package hdfsdir

import (
	"errors"
	"io/fs"

	"github.com/colinmarc/hdfs/v2"

	"github.com/hivebridge/hivebridge/internal/errkind"
)

// isErasureCoded is a check that the HDFS library lacks. It would take a file's stripes for copies of one block.
func isErasureCoded(info fs.FileInfo) bool {
	status, _ := info.Sys().(*hdfs.FileStatus)
	return status.GetEcPolicy() != nil
}

// checkReadable lets an empty file pass, since it has no blocks.
func checkReadable(info fs.FileInfo) error {
	if !isErasureCoded(info) || info.IsDir() || info.Size() == 0 {
		return nil
	}
	return errkind.Errorf(errors.ErrUnsupported,
		"the file is erasure-coded, which is not supported: read it through Hive, or copy it to another folder")
}

func (s *session) checkWritable(dir string) error {
	info, err := s.Stat(dir)
	if err != nil || !isErasureCoded(info) {
		return err
	}
	return errkind.Errorf(errors.ErrUnsupported, "the folder is erasure-coded, which is not supported: "+
		"choose another, or run `hdfs ec -setPolicy -replicate` on the one above it")
}
