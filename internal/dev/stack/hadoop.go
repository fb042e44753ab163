package stack

import (
	"context"
	"slices"
)

// quickStart trades peak speed for a faster start, which is most of what short jobs see.
const quickStart = "-XX:TieredStopAtLevel=1"

func (j javaServer) run(main ...string) func(context.Context, *Stack, process) ([]string, error) {
	return func(ctx context.Context, s *Stack, p process) ([]string, error) {
		argv, err := j.command(ctx, s, p)
		return append(argv, main...), err
	}
}

func hiveServer(overrides map[string]string) javaServer {
	return javaServer{pom: "hive", settings: "hive", overrides: overrides, flags: []string{"-Xmx2g", "-Xverify:none", quickStart}}
}

func (j javaServer) asHive(name string, offset int) process {
	return process{
		name: name, offset: offset, ready: listening,
		command: j.run("groovy.ui.GroovyMain", "conf/loopback.groovy", "org.apache.hive.service.server.HiveServer2"),
	}
}

func hbaseProcess() process {
	server := javaServer{pom: "hbase", settings: "hbase", flags: []string{"-Xmx2g", "-Xverify:none", quickStart}}
	return process{
		name: HBase, offset: hbaseOffset, ready: logged("Master has completed initialization"),
		command: server.run("org.apache.hadoop.hbase.master.HMaster", "--localRegionServers=2", "start"), // two, so that a region can move
	}
}

func hdfsProcesses() []process {
	server := javaServer{pom: "hdfs", settings: "hdfs", flags: []string{"-Xmx512m", "-Xverify:none", quickStart}}
	return []process{
		{name: "namenode", offset: hdfsOffset, ready: listening, command: server.formatAndRunNameNode},
		{
			name: "datanode", offset: hdfsOffset, ready: logged("Successfully sent block report"),
			command: server.run("org.apache.hadoop.hdfs.server.datanode.DataNode"),
		},
	}
}

func (j javaServer) formatAndRunNameNode(ctx context.Context, s *Stack, p process) ([]string, error) {
	// A DataNode that outlived its NameNode holds blocks of a file system that is gone.
	if err := s.stop("datanode"); err != nil {
		return nil, err
	}
	argv, err := j.run("org.apache.hadoop.hdfs.server.namenode.NameNode")(ctx, s, p)
	if err != nil {
		return nil, err
	}
	return argv, s.prepare(ctx, p, append(slices.Clone(argv), "-format", "-nonInteractive"))
}
