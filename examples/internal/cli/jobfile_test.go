package cli

import (
	"strings"
	"testing"
)

func newTestJob() *Command {
	c := NewJob("test", "")
	c.UseRejects()
	return c
}

func TestJobFilesReadAsJavaReadsThem(t *testing.T) {
	for text, want := range map[string]string{
		"HIVE_SQL : select \\\r\n   1\r\n":            "select 1",
		"# note \\\nhive_sql=a\\\n  b\\":              "ab",
		`hive_sql='\u6570\ud83d\ude00\\ud83d' ${x}`:   `'数😀\ud83d' ${x}`,
		"hive_sql=select 1 -- it's \\\n  from t":      "select 1 -- it's \nfrom t",
		"hive_sql=select '--\\\n  a' -- b\\\n  , 2":   "select '--a' -- b\n, 2",
		"hive_sql=select 1\nowner=etl\nmax_rejects=3": "select 1",
	} {
		if got, err := newTestJob().parseJob(text, []string{"hive_sql"}); err != nil || got["hive_sql"] != want {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestJobFileSlipsAreErrors(t *testing.T) {
	for text, want := range map[string]string{
		"mysql_delte=a":                     "is it mysql_delete?",
		"max_reject=1":                      "is it max_rejects?",
		"max_rejects=many":                  "max-rejects",
		"mysql_delete=a\nMysql_delete=b":    "the same key",
		"mysql_delete=delete \\ \n where a": `starts with "where"`,
	} {
		if _, err := newTestJob().parseJob(text, []string{"mysql_delete"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestTheCommandLineWinsOverTheJobFile(t *testing.T) {
	c := newTestJob()
	c.ParseArgs([]string{"--max-rejects", "1", "-date", "-5"}, "", "*")
	if _, err := c.parseJob("max_rejects=2\nreject-file=r", nil); err != nil || c.maxRejects != 1 || c.RejectFile != "r" || c.Params["date"] != "-5" {
		t.Error(err, c.rejects, c.Params)
	}
}

func FuzzJobValue(f *testing.F) {
	f.Add("select 'a' -- b \\\n, \\ud83d\\ude00")
	f.Fuzz(func(t *testing.T, value string) {
		value = strings.ReplaceAll(value, joint, "")
		if got := join(strings.ReplaceAll(value, "\n", joint)); strings.Join(strings.Fields(got), "") != strings.Join(strings.Fields(strings.ReplaceAll(value, "\n", "")), "") {
			t.Fatalf("%q was joined as %q", value, got)
		}
		if got := prepare(value); strings.Count(got, "\n") <= strings.Count(value, "\n") {
			t.Fatalf("%q lost a line: %q", value, got)
		}
	})
}
