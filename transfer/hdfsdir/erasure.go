package hdfsdir

import (
	"errors"
	"io/fs"

	"github.com/colinmarc/hdfs/v2"

	"github.com/hivebridge/hivebridge/internal/errkind"
)

// erasurePolicy returns the name of a file's or a folder's policy, if it has one.
// The HDFS library does not look, and would take the stripes of such a file for copies of one block.
func erasurePolicy(info fs.FileInfo) (name string, isErasureCoded bool) {
	status, _ := info.Sys().(*hdfs.FileStatus)
	policy := status.GetEcPolicy()
	return policy.GetName(), policy != nil
}

func checkReadable(info fs.FileInfo) error {
	policy, isErasureCoded := erasurePolicy(info)
	if !isErasureCoded || info.IsDir() || info.Size() == 0 {
		return nil
	}
	return errkind.Errorf(errors.ErrUnsupported,
		"the file is erasure-coded (%s), which is not supported: read it through Hive, or copy it to another folder",
		policy)
}

func (s *session) checkWritable(dir string) error {
	info, err := s.Stat(dir)
	if err != nil {
		return err
	}
	policy, isErasureCoded := erasurePolicy(info)
	if !isErasureCoded {
		return nil
	}
	return errkind.Errorf(errors.ErrUnsupported,
		"the folder is erasure-coded (%s), which is not supported: choose another, "+
			"or run `hdfs ec -setPolicy -replicate` on it", policy)
}
