package stack

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// The services that Up and Borrow know.
const (
	Hive    = "hive"
	MySQL   = "mysql" // MySQL, or MariaDB where only that can be had
	MariaDB = "mariadb"
	HBase   = "hbase"
	HDFS    = "hdfs"
)

// A service is what a client connects to.
type service struct {
	processes []process // the last one has the port that clients use
	variable  string    // the environment variable that names it
	address   string    // its value, with %s for host and port
}

// A process is one server program.
type process struct {
	name   string
	offset int    // of its first port
	after  string // a process of the same service that must be ready first
	// command installs what is missing, fills the process's folder, and returns the command line.
	command func(ctx context.Context, s *Stack, p process) ([]string, error)
	ready   func(ctx context.Context, s *Stack, p process) bool
}

func services() map[string]service {
	const dsn = "root@tcp(%s)/" + database
	all := map[string]service{
		Hive:    {[]process{hiveServer(nil).asHive(Hive, hiveOffset)}, "HIVE_URL", "jdbc:hive2://%s/default"},
		MySQL:   {[]process{mysqlProcess(MySQL, mysqlOffset, findMySQL)}, "MYSQL_DSN", dsn},
		MariaDB: {[]process{mysqlProcess(MariaDB, mariadbOffset, findMariaDB)}, "MARIADB_DSN", dsn},
		HBase:   {[]process{hbaseProcess()}, "HBASE_ZK", "%s"},
		HDFS:    {hdfsProcesses(), "HDFS_ADDR", "%s"},
	}
	maps.Copy(all, compatServices())
	return all
}

// Names lists the services.
func Names() []string { return slices.Sorted(maps.Keys(services())) }

// File returns the path of a file in the folder of a running server, such as its certificate.
func (s *Stack) File(server, name string) string { return s.runPath(server, name) }

// Address returns the URL, DSN or address of a running service, and the variable that the examples read it from.
func (s *Stack) Address(name string) (variable, address string, err error) {
	svc, ok := services()[name]
	if !ok || slices.ContainsFunc(svc.processes, func(p process) bool { return !s.running(p.name) }) {
		return "", "", fmt.Errorf("%s is not running: start it with `go run ./examples/localstack up %[1]s`", name)
	}
	return svc.variable, fmt.Sprintf(svc.address, loopback(s.port(svc.processes[len(svc.processes)-1].offset))), nil
}
