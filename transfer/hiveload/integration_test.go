//go:build integration

package hiveload_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"go.uber.org/goleak"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/internal/scalar"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestSinkKeepsTheContractBothWays(t *testing.T) {
	hdfs, err := hdfsdir.Open(t.Context(), live.Address(t, stack.HDFS), &hdfsdir.Options{ConfDir: t.TempDir()})
	live.Must(t, err)
	defer hdfs.Close()
	staging := "/" + live.Name()
	spool := t.TempDir()

	const create = "CREATE TABLE t (name varchar(100), id int) PARTITIONED BY (dt string) STORED AS ORC"
	for name, opts := range map[string]hiveload.Options{
		"local": {SpoolDir: spool},
		"HDFS":  {SpoolDir: spool, HDFS: hdfs, StagingDir: staging},
	} {
		t.Run(name, func(t *testing.T) {
			transfertest.TestSink(t, func(t *testing.T) transfertest.Target {
				hive := live.NewHive(t, create)
				opts.Partition = hivesql.Partition{"dt": "it's/1"}
				return transfertest.Target{
					Sink: func() transfer.Sink { return hiveload.NewSink(hive, "t", &opts) },
					Rows: func() []transfer.Row {
						live.Want(t, hive.Rows("SHOW TABLES"), "t")
						return hive.Rows(`SELECT id, name FROM t WHERE dt = "it's/1"`)
					},
					BadRow: transfer.Row{transfer.Int(1), transfer.String(strings.Repeat("x", 101))},
					EmptyingSink: func() transfer.Sink {
						emptying := opts
						emptying.AllowEmpty = true
						return hiveload.NewSink(hive, "t", &emptying)
					},
				}
			})
		})
	}

	remote, err := hdfs.FS(t.Context(), staging)
	live.Must(t, err)
	for _, fsys := range []fs.FS{remote, os.DirFS(spool)} {
		if left, err := fs.ReadDir(fsys, "."); len(left) > 0 || err != nil {
			t.Errorf("left behind: %v, %v", left, err)
		}
	}
	live.Must(t, hdfs.RemoveAll(t.Context(), staging))
}

// miscounting stands for a Hive that has lost a file.
type miscounting struct{ ddlgen.Hive }

func (m miscounting) QueryAll(ctx context.Context, sql string) ([]transfer.Row, error) {
	return m.Hive.QueryAll(ctx, strings.Replace(sql, "count(*)", "count(*) - 1", 1))
}

func TestLoadOverwritesOnlyWhenAllIsWell(t *testing.T) {
	hive := live.NewHive(t, "CREATE TABLE t (id int, name string) PARTITIONED BY (dt date) "+
		"ROW FORMAT DELIMITED FIELDS TERMINATED BY ','")
	day := hivesql.Partition{"dt": "2014-12-11"}
	load := func(to ddlgen.Hive, text string, files hiveload.Files, partition hivesql.Partition) error {
		files.Dir = filepath.Join(t.TempDir(), "a b")
		files.Format = hivetext.Format{Delimiter: "|"}
		file := filepath.Join(files.Dir, "rows")
		live.Must(t, os.Mkdir(files.Dir, 0o700))
		live.Must(t, os.WriteFile(file, []byte(text), 0o600))

		_, err := hiveload.Load(t.Context(), to, "t", files, &hiveload.Options{Partition: partition})
		if kept, _ := os.ReadFile(file); string(kept) != text {
			t.Error("the file was moved or changed")
		}
		return err
	}

	settings := live.Text(hive.Rows("SET hive.compute.query.using.stats"))
	live.Must(t, load(hive, "0|other day\n", hiveload.Files{}, hivesql.Partition{"dt": "2014-12-10"}))
	live.Must(t, load(hive, "a|1\n|\\N\n", hiveload.Files{Columns: []string{"name", "ID"}, Rows: new(int64(2))}, day))

	for want, err := range map[string]error{
		"rows:2, column id":        load(hive, "1|a\nx|b\n", hiveload.Files{}, day),
		"holds the delimiter":      load(hive, "1|a,b\n", hiveload.Files{}, day),
		"blank lines":              load(hive, "1|a\n\n", hiveload.Files{}, day),
		"not the 2 expected":       load(hive, "1|a\n", hiveload.Files{Rows: new(int64(2))}, day),
		"Hive counts 0,":           load(miscounting{hive}, "1|a\n", hiveload.Files{}, day),
		"no rows to write":         load(hive, "", hiveload.Files{}, day),
		"name gets no value":       load(hive, "1\n", hiveload.Files{Columns: []string{"id"}}, day),
		`no column "age"`:          load(hive, "1|a\n", hiveload.Files{Columns: []string{"id", "age"}}, day),
		"partition columns are":    load(hive, "1|a\n", hiveload.Files{}, nil),
		"not how Hive writes date": load(hive, "1|a\n", hiveload.Files{}, hivesql.Partition{"dt": "20141211"}),
	} {
		live.WantError(t, err, want)
	}
	live.Want(t, hive.Rows("SELECT * FROM t"), "0,other day,2014-12-10;1,a,2014-12-11;NULL,,2014-12-11")
	live.Want(t, hive.Rows("SET hive.compute.query.using.stats"), settings)

	allowEmpty := &hiveload.Options{Partition: day, AllowEmpty: true}
	_, err := hiveload.Load(t.Context(), hive, "t", hiveload.Files{Dir: t.TempDir()}, allowEmpty)
	live.Must(t, err)
	live.Want(t, hive.Rows("SELECT * FROM t"), "0,other day,2014-12-10")
}

// mysqlExtremes has a type and two extreme values of it.
// A value is SQL, or "SQL => text" where Hive must hold other text than the SQL says.
func mysqlExtremes() [][3]string {
	nines := strings.Repeat("9", 65)
	return [][3]string{
		{"tinyint(1)", "-128", "2"},
		{"tinyint unsigned", "0", "255"},
		{"smallint", "-32768", "32767"},
		{"smallint unsigned", "0", "65535"},
		{"mediumint", "-8388608", "8388607"},
		{"mediumint unsigned", "0", "16777215"},
		{"int", "-2147483648", "2147483647"},
		{"int unsigned", "0", "4294967295"},
		{"bigint", "-9223372036854775808", "9223372036854775807"},
		{"bigint unsigned", "0", "18446744073709551615"},
		{"decimal(38,10)", "-" + nines[:28] + "." + nines[:10], "0.0000000001"},
		{"decimal(65,30)", "-" + nines[:35] + "." + nines[:30], "0." + nines[:30]},
		{"float", "-3.4028234E38 => -3.4028235E38", "1234567"},
		{"double", "-1.7976931348623157E308", "5E-324"},
		{"bit(1)", "0", "1"},
		{"bit(64)", "0", "18446744073709551615"},
		{"year", "1901", "2155"},
		{"date", "'1000-01-01'", "'9999-12-31'"},
		{"date", "'0000-00-00' => NULL", "'2014-12-00' => NULL"},
		{"datetime(6)", "'1000-01-01 00:00:00'", "'9999-12-31 23:59:59.999999'"},
		{"timestamp(3) NULL", "'1970-01-01 00:00:01'", "'2038-01-19 03:14:07.999'"},
		{"time", "'-838:59:59'", "'838:59:59'"},
		{"char(3)", "''", "'数😀'"},
		{"varchar(9)", `'\\N' => \N`, "'null'"},
		{"longtext", "'a\r\n\x01\t'", "' '"},
		{"binary(2)", "X'00FF' => \x00\xff", "'a' => a\x00"},
		{"longblob", "''", "X'0A5C01' => \n\\\x01"},
		{"enum('a','b')", "'a'", "'b'"},
		{"set('a','b')", "''", "'a,b'"},
		{"json", "'null'", `'{"a": [1, "b"]}'`},
		{"point", "NULL", "POINT(0, 2) => \x00\x00\x00\x00\x01\x01" + strings.Repeat("\x00", 18) + "\x40"},
	}
}

// sameValue reports whether v has the wanted text, or is the same number spelt in another way.
func sameValue(v transfer.Value, want string) bool {
	if v.String() == want {
		return true
	}
	number, isNumber := scalar.ParseNumber(v.Text())
	wanted, _ := scalar.ParseNumber(want)
	return isNumber && number == wanted
}

func TestEveryMySQLTypeIsImportedExactly(t *testing.T) {
	cases := mysqlExtremes()
	var definitions []string
	var values, want [2][]string
	for i, c := range cases {
		definitions = append(definitions, fmt.Sprintf("c%d %s", i, c[0]))
		for row := range 2 {
			sql, held, differs := strings.Cut(c[1+row], " => ")
			if !differs {
				held = strings.Trim(sql, "'")
			}
			values[row] = append(values[row], sql)
			want[row] = append(want[row], held)
		}
	}

	create := "CREATE TABLE every (id int PRIMARY KEY, " + strings.Join(definitions, ", ") + ")"
	db := live.NewMySQL(t, create).With(func(c *mysql.Config) {
		c.ParseTime = true
		c.Params = map[string]string{"sql_mode": "''", "time_zone": "'+00:00'"}
	})
	db.Do(
		"INSERT INTO every VALUES (0, "+strings.Join(values[0], ", ")+"), (1, "+strings.Join(values[1], ", ")+")",
		"INSERT INTO every (id) VALUES (2)",
	)

	hive := live.NewHive(t)
	stats, err := importTable(t.Context(), db.DB, hive.Session, db.Database, "every")
	if err != nil || stats.Written != 3 || stats.Adjusted != 2 {
		t.Fatal(stats, err)
	}

	got := hive.Rows("SELECT * FROM every")
	live.Want(t, got[2:], "2"+strings.Repeat(",NULL", len(cases)))
	for row := range 2 {
		for i, v := range got[row][1:] {
			if !sameValue(v, want[row][i]) {
				t.Errorf("%s: %q arrived as %q", cases[i][0], want[row][i], v)
			}
		}
	}

	// Without ZeroDatesAsNull, a zero date is a bad row.
	source, err := ddlgen.ReadMySQL(t.Context(), db.DB, db.Database, "every")
	live.Must(t, err)
	rows, err := source.Rows(t.Context(), db.DB, nil)
	live.Must(t, err)
	_, err = transfer.Copy(t.Context(), hiveload.NewSink(hive, "every", nil), rows, nil)
	live.WantError(t, err, "row 1, column c18", "0000-00-00")
}

func TestATargetThatWouldChangeValuesIsRefused(t *testing.T) {
	dir := t.TempDir()
	hive := live.NewHive(t,
		"CREATE TABLE grown (a string) PARTITIONED BY (dt string)",
		"ALTER TABLE grown ADD PARTITION (dt = 'x')",
		"ALTER TABLE grown ADD COLUMNS (b string)",

		"CREATE EXTERNAL TABLE here (a string, b string) PARTITIONED BY (dt string)",
		"ALTER TABLE here ADD PARTITION (dt = 'x') LOCATION "+hivesql.Quote(dir),

		"CREATE TABLE gbk (a string, b string) PARTITIONED BY (dt string)",
		"ALTER TABLE gbk SET SERDEPROPERTIES ('serialization.encoding' = 'GBK')",
	)
	for _, format := range []string{"textfile", "rcfile", "avro", "orc"} {
		hive.Do("CREATE TABLE t_" + format + " (a string, b timestamp) PARTITIONED BY (dt string) STORED AS " + format)
	}
	const text = "a\x011969-12-31 23:59:59.000001\n\uFEFFb\x01\\N\n"
	live.Must(t, os.WriteFile(filepath.Join(dir, "rows"), []byte(text), 0o600))

	for table, want := range map[string]string{
		"grown":      "older columns",
		"here":       "would delete the files",
		"gbk":        "GBK",
		"t_rcfile":   "may change values",
		"t_textfile": "rows:2, column a",
		"t_avro":     "rows:1, column b",
		"t_orc":      "rows:1, column b",
	} {
		opts := &hiveload.Options{Partition: hivesql.Partition{"dt": "x"}}
		_, err := hiveload.Load(t.Context(), hive, table, hiveload.Files{Dir: dir}, opts)
		live.WantError(t, err, want)
	}
}

// These are the remedies that the error and the docs give.
func TestAWidenedColumnLoadsOnceItsPartitionsHaveItToo(t *testing.T) {
	hive := live.NewHive(t, "CREATE EXTERNAL TABLE t (total decimal(4,2)) PARTITIONED BY (dt string) STORED AS PARQUET")
	add := func(total, day string) error {
		src := transfertest.NewSource(transfer.Strings("total", "dt"), transfertest.Row(total, day))
		sink := hiveload.NewSink(hive, "t", &hiveload.Options{Mode: hiveload.Append(), PartitionBy: []string{"dt"}})
		_, err := transfer.Copy(t.Context(), sink, src, nil)
		return err
	}
	live.Must(t, add("1.25", "a"))
	live.Must(t, add("2.25", "b"))

	hive.Do("ALTER TABLE t CHANGE total total decimal(6,2)")
	live.WantError(t, add("1000.25", "a"), "partition dt=a has older columns", "without CASCADE")

	hive.Do("ALTER TABLE t CHANGE total total decimal(6,2) CASCADE")
	live.WantError(t, add("1000.25", "a"), "older columns")

	hive.Do("SET hive.exec.dynamic.partition=true", "ALTER TABLE t PARTITION (dt) CHANGE total total decimal(6,2)")
	live.Must(t, add("1000.25", "a"))
	live.Must(t, add("2000.25", "b"))

	hive.Do("ALTER TABLE t CHANGE total total decimal(9,3) CASCADE")
	live.Must(t, add("100000.125", "a"))

	const want = "1.250;2.250;1000.250;2000.250;100000.125"
	live.Want(t, hive.Rows("SELECT total FROM t ORDER BY total"), want)
}

func TestATableThatIsAlteredDuringTheRunIsLeftAlone(t *testing.T) {
	hive := live.NewHive(t, "CREATE TABLE t (price decimal(9,4))")
	src := transfertest.NewSource(transfer.Strings("price"), transfertest.Row("1.2345"))
	narrow := func(stats transfer.Stats) {
		if stats.Progress.Phase == transfer.PhaseCommitting {
			hive.Do("ALTER TABLE t CHANGE price price decimal(9,2)")
		}
	}

	_, err := transfer.Copy(t.Context(), hiveload.NewSink(hive, "t", nil), src, &transfer.Options{OnProgress: narrow})
	if !errors.Is(err, transfer.ErrSchemaMismatch) {
		t.Error(err)
	}
	live.Want(t, hive.Rows("SELECT * FROM t"), "")
}

func TestHeadersAndFootersOfFilesAreNotLoaded(t *testing.T) {
	hive := live.NewHive(t, "CREATE TABLE t (id int)")
	files := hiveload.Files{Dir: t.TempDir(), Format: hivetext.Format{HeaderLines: 1, FooterLines: 1}}
	live.Must(t, os.WriteFile(filepath.Join(files.Dir, "a"), []byte("id\n1\n2\ntotal\n"), 0o600))

	_, err := hiveload.Load(t.Context(), hive, "t", files, nil)
	live.Must(t, err)
	live.Want(t, hive.Rows("SELECT * FROM t"), "1;2")
}
