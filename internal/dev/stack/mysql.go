package stack

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-sql-driver/mysql"
)

// database is ready for use in the DSN that Address gives.
const database = "hivebridge"

var mysqld = tool{
	title:       "MySQL 8.4",
	program:     "mysqld",
	versionFlag: "--version",
	version:     "Ver 8.",
	conda:       "mysql-server=8.4",
	apt:         mariadbd.apt,
	dnf:         "sudo dnf install mysql-server",
	brew:        "brew install mysql@8.4 && brew link mysql@8.4",
}

var mariadbd = tool{
	title:       "MariaDB",
	program:     "mariadbd",
	versionFlag: "--version",
	version:     "MariaDB",
	apt:         "sudo apt-get install mariadb-server-core mariadb-client-core",
	dnf:         "sudo dnf install mariadb-server",
	brew:        "brew install mariadb",
}

func findMariaDB(ctx context.Context, s *Stack) (string, error) {
	return s.need(ctx, mariadbd)
}

// findMySQL settles for MariaDB where MySQL is missing and there is no micromamba to fetch it.
func findMySQL(ctx context.Context, s *Stack) (string, error) {
	program, err := s.need(ctx, mysqld)
	if err != nil && !onPath("micromamba") {
		if mariaDB, ok := mariadbd.find(ctx); ok {
			return mariaDB, nil
		}
	}
	return program, err
}

func mysqlProcess(name string, offset int, find func(context.Context, *Stack) (string, error)) process {
	command := func(ctx context.Context, s *Stack, p process) ([]string, error) {
		program, err := find(ctx, s)
		if err != nil {
			return nil, err
		}

		initialize, serve := mysqlCommandLines(s, p, program)
		if err := s.runSetup(ctx, p, initialize); err != nil {
			return nil, err
		}
		return serve, nil
	}
	return process{name: name, offset: offset, command: command, ready: createDatabase}
}

// mysqlCommandLines returns the command that creates the data folder, and the one that serves it.
func mysqlCommandLines(s *Stack, p process, program string) (initialize, serve []string) {
	shared := []string{"--no-defaults", "--datadir=" + s.runPath(p.name, "data")}
	if os.Geteuid() == 0 {
		shared = append(shared, "--user=root")
	}

	serve = slices.Concat([]string{program}, shared, []string{
		"--bind-address=127.0.0.1",
		"--port=" + strconv.Itoa(s.port(p.offset)),
		"--socket=socket", // relative, because a whole path may pass the limit of about 100 bytes
		"--tmpdir=" + s.runPath(p.name, "tmp"),
		"--local-infile=1",
		"--character-set-server=utf8mb4",
		"--skip-log-bin",
	})

	if filepath.Base(program) == mariadbd.program {
		initialize = slices.Concat([]string{"mariadb-install-db"}, shared, []string{
			"--auth-root-authentication-method=normal",
			"--skip-test-db",
		})
		return initialize, serve
	}
	initialize = slices.Concat([]string{program}, shared, []string{"--initialize-insecure"})
	return initialize, append(serve, "--mysqlx=OFF")
}

// createDatabase is the test of readiness: the server is ready once the database can be created.
func createDatabase(ctx context.Context, s *Stack, p process) bool {
	config := mysql.NewConfig()
	config.User = "root"
	config.Net = "tcp"
	config.Addr = loopback(s.port(p.offset))
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return false
	}

	db := sql.OpenDB(connector)
	defer db.Close()
	_, err = db.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+database)
	return err == nil
}
