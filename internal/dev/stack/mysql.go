package stack

import (
	"context"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-sql-driver/mysql"
)

// database is ready for use in the DSN that Address gives.
const database = "hivebridge"

var mysqld = tool{
	title: "MySQL 8.4", program: "mysqld", versionFlag: "--version", version: "Ver 8.", conda: "mysql-server=8.4",
	apt: mariadbd.apt, dnf: "sudo dnf install mysql-server", brew: "brew install mysql@8.4 && brew link mysql@8.4",
}

var mariadbd = tool{
	title: "MariaDB", program: "mariadbd", versionFlag: "--version", version: "MariaDB",
	apt: "sudo apt-get install mariadb-server-core mariadb-client-core", dnf: "sudo dnf install mariadb-server", brew: "brew install mariadb",
}

func findMariaDB(ctx context.Context, s *Stack) (string, error) { return s.need(ctx, mariadbd) }

func findMySQL(ctx context.Context, s *Stack) (string, error) {
	program, err := s.need(ctx, mysqld)
	if _, noMamba := exec.LookPath("micromamba"); err != nil && noMamba != nil {
		if maria, ok := mariadbd.find(ctx); ok {
			return maria, nil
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
		shared := []string{"--no-defaults", "--datadir=" + s.runPath(p.name, "data")}
		if os.Geteuid() == 0 {
			shared = append(shared, "--user=root")
		}
		// The socket's name is relative because a whole path may pass the limit of about 100 bytes.
		serve := slices.Concat([]string{program}, shared, []string{
			"--bind-address=127.0.0.1", "--port=" + strconv.Itoa(s.port(p.offset)), "--socket=socket",
			"--tmpdir=" + s.runPath(p.name, "tmp"), "--local-infile=1", "--character-set-server=utf8mb4", "--skip-log-bin",
		})
		if filepath.Base(program) == mariadbd.program {
			install := []string{"mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db"}
			return serve, s.prepare(ctx, p, slices.Insert(install, 1, shared...))
		}
		return append(serve, "--mysqlx=OFF"), s.prepare(ctx, p, slices.Concat([]string{program}, shared, []string{"--initialize-insecure"}))
	}
	return process{name: name, offset: offset, command: command, ready: createDatabase}
}

func createDatabase(ctx context.Context, s *Stack, p process) bool {
	cfg := mysql.NewConfig()
	cfg.User, cfg.Net, cfg.Addr, cfg.Logger = "root", "tcp", loopback(s.port(p.offset)), &mysql.NopLogger{}
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return false
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	_, err = db.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+database)
	return err == nil
}
