package cli

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

type servers struct {
	hivePassword, mysqlPassword string // files
	verbose                     bool
}

func variable(option string) string { return strings.ToUpper(strings.ReplaceAll(option, "-", "_")) }

// UseServer adds an option whose default is the environment variable of the same name, and is never shown.
func (c *Command) UseServer(option, example string) {
	c.String(option, "", "such as "+example+" (default $"+variable(option)+")")
}

// Server returns the value of such an option, which may be empty.
func (c *Command) Server(option string) string {
	return cmp.Or(c.Lookup(option).Value.String(), strings.TrimSpace(os.Getenv(variable(option))))
}

// NeedServer is Server for one that the job cannot do without.
func (c *Command) NeedServer(option string) (string, error) {
	if address := c.Server(option); address != "" {
		return address, nil
	}
	return "", Usage("set %s, or give --%s", variable(option), option)
}

// UseHive adds the options for [Command.Hive].
func (c *Command) UseHive() {
	c.UseServer("hive-url", "jdbc:hive2://host:10000/db;user=etl")
	c.StringVar(&c.hivePassword, "hive-password-file", "", "read Hive's password from this `file`")
	c.BoolVar(&c.verbose, "verbose", false, "show Hive's log as statements run")
}

// Hive opens a session.
func (c *Command) Hive(ctx context.Context) (*hs2.Session, error) {
	url, err := c.NeedServer("hive-url")
	if err != nil {
		return nil, err
	}
	var opts hs2.Options
	if opts.Password, err = Password(c.hivePassword); err != nil {
		return nil, err
	}
	if c.verbose {
		opts.OnLog = func(line string) { c.Note("hive: %s", line) }
	}
	return hs2.Open(ctx, url, &opts)
}

// WarnOfLocalPaths tells of the statements that meant this machine's disk under the hive program.
func (c *Command) WarnOfLocalPaths(file string, script []hivesql.Statement) {
	for _, s := range script {
		if s.UsesLocalPath() {
			c.Note("warning: %s: line %d: a local path now means the disk of the HiveServer2 host", file, s.Line)
		}
	}
}

// UseMySQL adds the options for [Command.MySQL].
func (c *Command) UseMySQL() {
	c.UseServer("mysql-dsn", "etl@tcp(host:3306)/db")
	c.StringVar(&c.mysqlPassword, "mysql-password-file", "", "read MySQL's password from this `file`")
}

// MySQL opens a pool.
func (c *Command) MySQL() (*sql.DB, error) {
	dsn, err := c.NeedServer("mysql-dsn")
	if err != nil {
		return nil, err
	}
	config, err := mysql.ParseDSN(dsn)
	if err != nil || !strings.HasPrefix(config.Net, "tcp") && config.Net != "unix" { // the driver's errors can quote the password
		return nil, Usage("the MySQL DSN must look like user:password@tcp(host:3306)/database?option=value")
	}
	password, err := Password(c.mysqlPassword)
	if err != nil {
		return nil, err
	}
	config.Passwd = cmp.Or(password, config.Passwd)
	return Pool(config)
}

// Pool opens a pool that prints nothing by itself, and does not wait for ever on a server that has gone silent.
func Pool(config *mysql.Config) (*sql.DB, error) {
	config.Logger, config.Timeout = &mysql.NopLogger{}, cmp.Or(config.Timeout, 10*time.Second)
	config.ReadTimeout, config.WriteTimeout = cmp.Or(config.ReadTimeout, time.Hour), cmp.Or(config.WriteTimeout, time.Hour)
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// UseSink adds the options of a MySQL sink.
func (c *Command) UseSink() *mysqlsink.Options {
	o := &mysqlsink.Options{Logger: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	c.BoolVar(&o.Round, "round", false, "round numbers and fractions of a second to fit their columns")
	c.BoolVar(&o.AllowNonTransactional, "allow-non-transactional", false, "accept a view or a MyISAM table, where a failure keeps some rows")
	c.StringVar(&o.SpoolDir, "spool-dir", "", "keep the rows in this `folder` until they are written (default the system's)")
	return o
}

// Password reads a password file, less the line break at its end. No file gives no password.
func Password(file string) (string, error) {
	if file == "" {
		return "", nil
	}
	text, err := ReadText(file, "utf-8")
	if text = strings.TrimRight(text, "\r\n"); err == nil && text == "" {
		err = errors.New("it is empty")
	}
	if err != nil {
		return "", fmt.Errorf("the password file: %w", err)
	}
	return text, nil
}
