package stack

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
)

var spark = tool{
	title:     "Spark 3.5",
	program:   "spark-submit",
	conda:     "pyspark=3.5",
	onlyConda: true,
}

// sparkProcess is Spark's Thrift server, which speaks the protocol of HiveServer2.
func sparkProcess(offset int) process {
	return process{name: Spark, offset: offset, command: sparkCommand, ready: listening}
}

func sparkCommand(ctx context.Context, s *Stack, p process) ([]string, error) {
	// Both are looked for, so that one error names all that is missing.
	javaProgram, javaErr := s.need(ctx, java)
	sparkSubmit, sparkErr := s.need(ctx, spark)
	if err := errors.Join(javaErr, sparkErr); err != nil {
		return nil, err
	}

	pattern := filepath.Join(sparkSubmit, "../../lib/python3*/site-packages/pyspark/jars")
	jarDirs, _ := filepath.Glob(pattern)
	if len(jarDirs) == 0 {
		return nil, fmt.Errorf("found no jars beside %s", sparkSubmit)
	}

	return []string{
		javaProgram,
		"-cp", filepath.Join(jarDirs[0], "*"),
		"-Xmx2g",
		"-Dfile.encoding=UTF-8",
		"-Duser.timezone=UTC",
		"-Djava.net.preferIPv4Stack=true",
		"-Djava.io.tmpdir=" + s.runPath(p.name, "tmp"),

		"org.apache.spark.deploy.SparkSubmit",
		"--master", "local[2]",
		"--conf", "spark.ui.enabled=false",
		"--conf", "spark.sql.shuffle.partitions=2",
		"--conf", "spark.driver.host=127.0.0.1",
		"--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2",

		"spark-internal",
		"--hiveconf", "hive.server2.thrift.bind.host=127.0.0.1",
		"--hiveconf", "hive.server2.thrift.port=" + strconv.Itoa(s.port(p.offset)),
	}, nil
}
