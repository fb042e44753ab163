package examples

import (
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// dryRun runs a program with --dry-run. In the line, FILE stands for the file's path.
func dryRun(t *testing.T, program, line, file string) *live.Program {
	args := strings.Fields(line + " --dry-run")
	for i, arg := range args {
		args[i] = strings.ReplaceAll(arg, "FILE", file)
	}
	return live.Example(t, program, args...)
}

// quietly fails the test unless the program succeeds, prints want, and has nothing to say on stderr.
func quietly(t *testing.T, p *live.Program, want string) {
	t.Helper()
	if got := p.Exits(0); got != want || p.Log.Len() > 0 {
		t.Errorf("%q printed\n%s%s", p.Args[1:], got, &p.Log)
	}
}

func TestEverySpellingOfAVariableWorksInBothFormsOfTheCommandLine(t *testing.T) {
	variable := live.File(t, "a.hql", "select '${day}'")
	setting := live.File(t, "b.hql", "select '${hiveconf:day}'")

	for _, form := range []string{"FILE ", "-f FILE ", "-S -f FILE "} {
		for _, option := range []string{"--hivevar ", "--hivevar=", "-hivevar ", "-d ", "--define ", "-define "} {
			quietly(t, dryRun(t, "hivef", form+option+"day=0 "+option+"day=a=1", variable), "select 'a=1';\n")
		}
		for _, option := range []string{"--hiveconf ", "--hiveconf=", "-hiveconf ", "-hiveconf="} {
			quietly(t, dryRun(t, "hivef", option+"day=1 "+form, setting), "SET day=1;\nselect '1';\n")
		}
	}
}

func TestADryRunShowsAllThatWouldRun(t *testing.T) {
	first := live.File(t, "first.hql", "set hivevar:a={$one}")
	second := live.File(t, "second", "set hivevar:a=${a}${url}")
	p := live.Example(t, "hivef", "-u", "jdbc:hive2://"+closedPort(t)+"/#url=2", "-n", "etl", "-p", "",
		"-d", "org.apache.hive.jdbc.HiveDriver", "-database", "sales", "-i", first, "-i", second,
		"-e", "-- a comment\nselect ${a}", "-e", "select {$one};", "-one", "1", "--force=false", "--dry-run")
	quietly(t, p, "USE `sales`;\nset hivevar:a=1;\nset hivevar:a=12;\nselect 12;\nselect 1;\n")
}

func TestWithAnOperandHivesLettersStayParameters(t *testing.T) {
	all := live.File(t, "a.hql", "select '{$d}', '{$f}', '{$e}', '{$i}', '{$u}', '{$v}', '{$S}', '{$hivevar}'")
	const values = "-d a=b -f x.hql -e 1 -i y.hql -u jdbc:hive2://h -v -f -S -1 -hivevar c=d"
	const want = "select 'a=b', 'x.hql', '1', 'y.hql', 'jdbc:hive2://h', '-f', '-1', 'c=d';\n"
	quietly(t, dryRun(t, "hivef", "FILE "+values, all), want)
	quietly(t, dryRun(t, "hivef", values+" FILE", all), want)

	// A wrapper may give every script the same parameters.
	none := live.File(t, "b.hql", "select {$date}")
	out := dryRun(t, "hivef", "FILE -date 1 -d 2 -f 3 -e prod -i in.csv -n 5 -c 6 -database x -silent 7", none).
		Exits(0, "-e is taken for a parameter", "parameter database is given and never used")
	same(t, out, "select 1;\n")

	// One script can have both a parameter and an option of Hive's.
	mixed := live.File(t, "c.hql", "select {$n}, ${x}")
	initFile := live.File(t, "init.hql", "use a")
	quietly(t, dryRun(t, "hivef", "FILE -n 1 -d x=2 -i "+initFile+" -S", mixed), "use a;\nselect 1, 2;\n")
	dryRun(t, "hivef", "-f FILE -n 1 -d x=2", mixed).Exits(2, "no value for {$n}", "without -f")
}

func TestAVariableThatIsNotSetOrNotUsedIsReported(t *testing.T) {
	file := live.File(t, "a.hql", "use a;\nselect '${day}'")

	dryRun(t, "hivef", "FILE", file).Exits(2, "a.hql: line 2: nothing sets ${day}", "(--hivevar)")
	dryRun(t, "hivef", "FILE -day 2024-01-02", file).Exits(2, "write {$day}", "(--hivevar)")
	dryRun(t, "hivef", "FILE --hiveconf day=1", file).Exits(2, "write ${hiveconf:day}")
	dryRun(t, "hivef", "FILE -d day=1 -d dya=1", file).Exits(0, "warning: the variable dya is given and never used")
	dryRun(t, "hivef", "FILE -d day=", file).Exits(0, "warning: --hivevar day= is empty")
}

func TestAnOptionOfHivesThatWeLackIsRefusedByName(t *testing.T) {
	file := live.File(t, "a.hql", "select 1")
	for line, want := range map[string]string{
		"-f FILE --force": "--force is not supported: a script stops",
		"-f FILE --hiveconf hive.cli.errors.ignore=true": "hive.cli.errors.ignore is not supported",
		"-f FILE --outputFormat=table":                   "give tsv2, csv2 or dsv",
		"-f FILE --delimiter=$$":                         "--delimiter is not supported",
		"-f FILE --autoCommit=false":                     "--autoCommit is not supported",
		"-f FILE --property-file x":                      "--property-file is not supported",
		"-h host -f FILE":                                "-h is not supported: give the server as -u",
		"-r -f FILE":                                     "-r is not supported",
		"-p -f FILE":                                     "give -w FILE",
		"-f FILE -d com.example.Driver":                  "takes name=value",
		"-f FILE -f FILE":                                "-f gives a second SCRIPT",
		"-f FILE -e 1":                                   "-e gives a second SCRIPT",
		"FILE -f other.hql":                              "-f gives a second SCRIPT",
		"-f":                                             "-f has no value",
		"-u jdbc:hive2://127.0.0.1":                      "SCRIPT is missing",
	} {
		dryRun(t, "hivef", line, file).Exits(2, want, "see --help")
	}
	dryRun(t, "hivef", "-f FILE --color=false --maxWidth=200", file).
		Exits(0, "--color has no effect", "--maxWidth has no effect")
}

func TestHive2MySQLTakesHivesOptions(t *testing.T) {
	job := live.File(t, "job.properties", "hive_sql=select '${day}', {$d}\n"+
		"mysql_table=t\n"+
		"mysql_delete=delete from t where dt='${day}'\n"+
		"database=not_hives\n")
	initFile := live.File(t, "init.hql", "set hivevar:day=2024-${month}-02")

	out := dryRun(t, "hive2mysql", "FILE -d 5 -hivevar month=01 -i "+initFile, job).Exits(0, `"database" is not used`)
	holds(t, out, "select '2024-01-02', 5;", "where dt='2024-01-02';")

	dryRun(t, "hive2mysql", "FILE -d 5", job).Exits(2, "mysql_delete: line 1", "${day}", "(--hivevar)")
	dryRun(t, "hive2mysql", "-e select", job).Exits(2, "-e is not supported here")
	dryRun(t, "hive2mysql", "-v -f FILE", job).Exits(2, "-v is not supported here")
}

func TestThePasswordOfBeelinesOptionIsNeverShown(t *testing.T) {
	dead := closedPort(t)
	p := live.Example(t, "hivef", "-u", "jdbc:hive2://"+dead, "-n", "etl", "-p", "-s3cret;?#%",
		"-e", "select 1", "--json")
	p.Exits(1, dead)
	if strings.Contains(p.Out.String()+p.Log.String(), "s3cret") {
		t.Error(&p.Out, &p.Log)
	}
}
