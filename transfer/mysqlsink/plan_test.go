package mysqlsink

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/internal/mysqlconn"
	"github.com/hivebridge/hivebridge/internal/mysqltype"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/spool"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/table"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

var usualServer = mysqlconn.Server{Version: "8.4.0", MaxAllowedPacket: 64 << 20, LocalInfile: true}

// shops has an automatic id, a unique name that ignores case, and a price.
func shops() *table.Table {
	column := func(name, declared string) *table.Column {
		return &table.Column{Name: name, Declared: declared, Type: mysqltype.Parse(declared)}
	}
	id := column("id", "int")
	id.AutoIncrement = true
	name := column("name", "varchar(9)")
	name.Collation = "utf8mb4_general_ci"

	return &table.Table{
		Database:      "d",
		Name:          "shops",
		Engine:        "InnoDB",
		Transactional: true,
		Columns:       table.Columns{id, name, column("price", "decimal(5,2)")},
		Unique: []table.Index{
			{Name: "PRIMARY", Columns: table.Columns{id}},
			{Name: "by_name", Columns: table.Columns{name}},
		},
	}
}

func mustPlan(t *testing.T, j job, target *table.Table) *plan {
	t.Helper()
	p, err := j.plan(target, []string{"name", "price"}, usualServer, 0)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAPlanRefusesWhatCouldLoseRows(t *testing.T) {
	for _, c := range []struct {
		job     job
		columns string
		want    string
	}{
		{job{mode: appending}, "name price", "<nil>"},
		{job{mode: appending}, "name", "price is NOT NULL"},
		{job{mode: appending}, "name price NAME", "named twice"},
		{job{mode: upserting, key: []string{"name"}}, "name price", "<nil>"},
		{job{mode: upserting, key: []string{"name"}}, "id name price", "unique index PRIMARY could"},
		{job{mode: upserting, key: []string{"price"}}, "name price", "not a unique index"},
		{job{mode: upserting, key: []string{"id"}}, "name price", "not among the columns written"},
		{job{mode: updating, key: []string{"name"}}, "name", "nothing to update"},
		{job{mode: updating, key: []string{"id", "name"}}, "id name price", "<nil>"},
		{job{mode: updating, key: []string{"price"}, opts: Options{AllowUnsafeKey: true}}, "name price", "<nil>"},
		{job{mode: updating, key: []string{"id"}, opts: Options{Bulk: true}}, "id name", "cannot update rows"},
	} {
		_, err := c.job.plan(shops(), strings.Fields(c.columns), usualServer, 0)
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s gave %v, not %q", c.columns, err, c.want)
		}
	}
}

func TestBulkNeedsAServerThatCanUndoIt(t *testing.T) {
	for version, refused := range map[string]bool{
		"8.4.0": false, "5.7.25-TiDB-v6.9.0": true, "8.0.11-TiDB-v7.5.1": true, "8.0.11-TiDB-v7.6.0": false,
	} {
		server := usualServer
		server.Version = version
		j := job{opts: Options{Bulk: true}}
		if err := j.checkBulk(shops(), server); errors.Is(err, ErrNoBulk) != refused {
			t.Errorf("%s gave %v", version, err)
		}
	}
}

func TestRowsAreFittedAgainOnlyIfTheirColumnsChange(t *testing.T) {
	before := mustPlan(t, job{}, shops())

	wider := shops()
	wider.Columns = append(wider.Columns, &table.Column{Name: "note", Nullable: true})
	narrower := shops()
	narrower.Columns[2].Scale = 1
	if !before.fitsLike(mustPlan(t, job{}, wider)) || before.fitsLike(mustPlan(t, job{}, narrower)) {
		t.Error("wrong answer")
	}
}

func TestAStatementStaysWithinBothPacketLimits(t *testing.T) {
	p, err := (&job{}).plan(shops(), []string{"name", "price"}, usualServer, 1000)
	if err != nil {
		t.Fatal(err)
	}
	var sizes []int
	for statement := range p.statements([]record{{bytes: 200}, {bytes: 200}, {bytes: 200}, {bytes: 900}, {bytes: 1}}) {
		sizes = append(sizes, len(statement))
	}
	if !slices.Equal(sizes, []int{2, 1, 1, 1}) {
		t.Error(sizes)
	}
}

func TestTheStatementsOfAPlan(t *testing.T) {
	p := mustPlan(t, job{mode: updating, key: []string{"price"}, opts: Options{AllowUnsafeKey: true}}, shops())
	got := []string{p.Into(2), p.OnDuplicateKey(), p.Update(), p.Written.In(2)}
	want := []string{
		"INTO `d`.`shops` (`name`, `price`) VALUES (?,?),(?,?)",
		"ON DUPLICATE KEY UPDATE `name` = VALUES(`name`), `price` = VALUES(`price`)",
		"UPDATE `d`.`shops` SET `name` = ? WHERE `price` = CAST(? AS DECIMAL(5,2))",
		"(`name`, `price`) IN ((?,CAST(? AS DECIMAL(5,2))),(?,CAST(? AS DECIMAL(5,2))))",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCanBeToldOfASlice(t *testing.T) {
	for _, c := range []struct {
		slice           Slice
		from, predicate string
	}{
		{All(), "`t`", everyRow},
		{Where("dt = ? -- the day"), "`t`", "dt = ?"},
		{Where("a /*M! AND b */"), "`t`", "a /*M! AND b */"},
		{Delete("truncate TABLE d.u;"), "`d`.`u`", everyRow},
		{Delete("delete from u where a = ';'"), "u", "a = ';'"},
		{Delete("delete from u where a = 1 limit 5"), "u", ""},
		{Delete("delete u from u join v using (a)"), "", ""},
	} {
		got, err := c.slice.sql("`t`")
		if err != nil || got.from != c.from || got.predicate != c.predicate {
			t.Errorf("%+v gave %+v, %v", c.slice, got, err)
		}
	}
}

func FuzzSlice(f *testing.F) {
	f.Add("/* a */ truncate table `a`.b; -- c")
	f.Add("delete from t where a = ';'")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := Delete(text).sql("`t`")
		if err != nil {
			return
		}
		again, err := oneStatement(parsed.statement)
		if err != nil || !deleteStatement.MatchString(again) {
			t.Fatalf("%q gave %q, %v", text, parsed.statement, err)
		}
	})
}

// playWindow sends rows as a load does, and returns those found bad, and the number of rows sent.
func playWindow(rows int, isBad func(int) bool) (found []int, sent int) {
	w := window{size: 1000, max: 25000}
	for start := 0; start < rows; {
		size := min(w.next(), rows-start)
		sent += size
		hasBad := false
		for row := start; row < start+size; row++ {
			hasBad = hasBad || isBad(row)
		}

		if !hasBad {
			w.accepted(size)
			start += size
			continue
		}
		w.refused(size)
		if size == 1 {
			found = append(found, start)
			start++
		}
	}
	return found, sent
}

func TestAWindowFindsEveryBadRowWithFewReplays(t *testing.T) {
	const rows = 100000
	for _, every := range []int{1, 2, 10, 999, 50000} {
		found, sent := playWindow(rows, func(row int) bool { return row%every == every-1 })
		if len(found) != rows/every || sent > 5*rows {
			t.Errorf("with one bad row in %d, it found %d and sent %d", every, len(found), sent)
		}
	}
}

func TestADuplicateIsARowWhoseKeyCameBefore(t *testing.T) {
	p := mustPlan(t, job{}, shops())
	names := newKeySet(p, p.screenableIndexes()[0])
	names.add(transfertest.Row("old", "1"))

	var piece []record
	for _, name := range []transfer.Value{transfer.String("a"), transfer.String("OLD"), {}, {}, transfer.String("A")} {
		piece = append(piece, record{Record: &spool.Record{Row: transfer.Row{name, {}}}})
	}
	fresh, suspects := separateDuplicates(piece, []*keySet{names})
	if len(fresh) != 3 || len(suspects) != 2 || suspects[1].Row[0].Text() != "A" {
		t.Error(len(fresh), len(suspects))
	}
}

func checkOneField(t *testing.T, text string) {
	format := bulkFormat{inHex: []bool{false}}
	line := format.appendLine(nil, transfer.Row{transfer.String(text)})
	unescaped := strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\n`, "\n", `\0`, "\x00").Replace(string(line))
	if bytes.IndexAny(line, "\t\n") != len(line)-1 || unescaped != text+"\n" {
		t.Fatalf("%q gave the line %q", text, line)
	}
}

func TestAnyTextIsOneFieldOfABulkLine(t *testing.T) {
	for _, text := range sample.Strings(9, 500) {
		checkOneField(t, text)
	}
}

func FuzzBulkLine(f *testing.F) {
	f.Add("\t\\N\n")
	f.Fuzz(checkOneField)
}
