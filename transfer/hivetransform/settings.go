package hivetransform

import (
	"context"
	"math"

	"github.com/hivebridge/hivebridge/internal/hivesession"
)

// neededSettings hold while a run lasts.
var neededSettings = []struct{ name, value string }{
	// Hive would escape the tasks' lines a second time.
	{"hive.transform.escape.input", "false"},
	// Hive puts each setting into a task's environment, and Linux starts no program if one is past 128 KB.
	// A long query is, and so is the list of a few thousand partitions.
	{"hive.script.operator.truncate.env", "true"},
	// A job could succeed without some of its tasks, whose rows and counts would both be lost.
	{"mapreduce.map.failures.maxpercent", "0"},
	{"mapreduce.reduce.failures.maxpercent", "0"},
	{"tez.vertex.failures.maxpercent", "0"},
	// Tez would go on pointing at the shipped files on HDFS, after the run has deleted them.
	{"hive.resource.use.hdfs.location", "false"},
}

// longestLine is the length from which Hadoop drops a line of text in silence. Some clusters lower it.
const longestLine = "mapreduce.input.linerecordreader.line.maxlength"

// prepareSession sees to it that every row of the input reaches a task.
func prepareSession(ctx context.Context, s *hivesession.Session) error {
	if err := s.ReadExactly(ctx); err != nil {
		return err
	}
	for _, setting := range neededSettings {
		if err := s.Set(ctx, setting.name, setting.value); err != nil {
			return err
		}
	}
	return s.Raise(ctx, longestLine, math.MaxInt32)
}
