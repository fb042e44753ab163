package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"golang.org/x/term"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

func (j *job) prompt() error {
	if j.option("prompt") != "true" {
		return nil
	}
	read := func() ([]byte, error) {
		line, err := cli.Password("-")
		return []byte(line), err
	}
	if in := int(os.Stdin.Fd()); term.IsTerminal(in) {
		fmt.Fprint(os.Stderr, "Enter password: ")
		defer fmt.Fprintln(os.Stderr)
		read = func() ([]byte, error) { return term.ReadPassword(in) }
	}
	password, err := read()
	return cmp.Or(err, j.Set("password", string(password)))
}

func (j *job) connect(ctx context.Context) (*sql.DB, error) {
	if j.option("connect") == "" {
		if j.Changed("username") || j.Changed("password") || j.Changed("password-file") || j.Server("mysql-dsn") == "" {
			return nil, cli.Usage("--connect is needed")
		}
		return j.MySQL()
	}
	config, err := parseJDBC(j.option("connect"))
	if err != nil {
		return nil, cli.Usage("--connect: %w", err)
	}
	config.User, config.Passwd = cmp.Or(j.option("username"), config.User), cmp.Or(j.option("password"), config.Passwd)
	if file := j.option("password-file"); file != "" {
		fsys, name, _, err := j.locate(ctx, file)
		if err != nil {
			return nil, err
		}
		data, err := fs.ReadFile(fsys, name)
		if err != nil {
			return nil, fmt.Errorf("--password-file: %w", err)
		}
		config.Passwd = strings.TrimRight(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n")
	}
	return cli.Pool(config)
}

var (
	jdbcURL = regexp.MustCompile(`^jdbc:(?:mysql|mariadb)://([\w.-]*|\[[[:xdigit:]:]+\])(?::(\d+))?(?:/([^?]*))?(?:\?(.*))?$`)
	// These would change where we connect or whom we trust. All others only tune the Java driver.
	javaOnly = regexp.MustCompile(`keystore|^socks|^socketfactory|^serversslcert|^createdatabase`)
)

func parseJDBC(text string) (*mysql.Config, error) {
	m := jdbcURL.FindStringSubmatch(text)
	if m == nil {
		return nil, errors.New("it must look like jdbc:mysql://host:3306/database?name=value, with one host")
	}
	c := mysql.NewConfig()
	c.Net, c.Addr, c.DBName = "tcp", net.JoinHostPort(cmp.Or(strings.Trim(m[1], "[]"), "127.0.0.1"), cmp.Or(m[2], "3306")), m[3]
	params := map[string]string{}
	for pair := range strings.SplitSeq(strings.ReplaceAll(m[4], "&amp;", "&"), "&") {
		name, value, _ := strings.Cut(pair, "=")
		if plain, err := url.QueryUnescape(value); err == nil {
			value = plain
		}
		params[strings.ToLower(name)] = value
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if javaOnly.MatchString(name) {
			return nil, fmt.Errorf("%s is not supported: for your own CA, set SSL_CERT_FILE and sslMode=VERIFY_IDENTITY", name)
		}
	}
	c.User, c.Passwd, c.Params = params["user"], params["password"], map[string]string{}
	for _, v := range regexp.MustCompile(`([\w.]+)=((?:'[^']*'|[^,;'])*)`).FindAllStringSubmatch(params["sessionvariables"], -1) {
		c.Params[v[1]] = v[2]
	}
	c.Timeout, _ = time.ParseDuration(params["connecttimeout"] + "ms")
	c.ReadTimeout, _ = time.ParseDuration(params["sockettimeout"] + "ms")
	on := func(name string) bool { return strings.EqualFold(params[name], "true") }
	switch mode := strings.ToUpper(params["sslmode"]); {
	case strings.HasPrefix(mode, "VERIFY"), mode == "" && on("usessl") && on("verifyservercertificate"):
		c.TLSConfig = "true"
	case mode == "REQUIRED", mode == "" && (on("requiressl") || on("usessl")):
		c.TLSConfig = "skip-verify"
	case mode == "PREFERRED", mode == "" && params["usessl"] == "":
		c.TLSConfig = "preferred"
	case mode != "" && mode != "DISABLED":
		return nil, errors.New("sslMode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY")
	}
	return c, nil
}

// sink has checked the table by the time it returns.
func (j *job) sink(ctx context.Context, db *sql.DB, table string, schema transfer.Schema) (sink *mysqlsink.Sink, verb string, err error) {
	unmatched := 0
	j.opts.Bulk = j.option("direct") == "true"
	j.opts.OnUnmatched = func(origin transfer.Origin, _ transfer.Row) {
		if unmatched++; unmatched <= 10 {
			j.Note("%v matches no row, and is skipped", origin)
		}
	}
	switch key, mode := j.option("update-key"), j.option("update-mode"); {
	case mode != "updateonly" && mode != "allowinsert":
		return nil, "", cli.Usage("--update-mode is updateonly or allowinsert")
	case key == "":
		sink, verb = mysqlsink.Append(db, table, j.opts), "append to"
	case mode == "updateonly":
		sink, verb = mysqlsink.Update(db, table, names(key), j.opts), "update"
	default:
		sink, verb = mysqlsink.Upsert(db, table, names(key), j.opts), "upsert"
	}
	if err = sink.Check(ctx, schema); errors.Is(err, mysqlsink.ErrNoBulk) {
		j.Note("note: --direct goes on with prepared statements: %v", err)
		_ = j.Set("direct", "false")
		return j.sink(ctx, db, table, schema)
	}
	if verb == "append to" && j.Changed("update-mode") {
		j.Note("note: without --update-key, --update-mode has no effect")
	}
	return sink, verb, err
}
