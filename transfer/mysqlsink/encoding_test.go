package mysqlsink

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/internal/mysqltype"
	"github.com/hivebridge/hivebridge/transfer"
)

func TestTheSpoolGivesBackEveryRowEachTime(t *testing.T) {
	s, err := newSpool(t.TempDir(), &plan{columns: []*column{{}, {}, {}, {}}, statementRows: 3, maxRows: 7, maxBytes: 500})
	if err != nil {
		t.Fatal(err)
	}
	defer s.file.Close()
	var want []record
	for i, text := range sample.Strings(6, 500) {
		row := transfer.Row{transfer.String(text), transfer.Int(math.MinInt64 + int64(i)), transfer.Float(-float64(i) / 3), {}}
		want = append(want, record{
			ordinal: int64(i + 1), origin: transfer.Origin{File: strings.Repeat("f", i/50%3), Line: int64(i)},
			row: row, args: []any{text, math.MinInt64 + int64(i), -float64(i) / 3, nil},
		})
		if err := s.add(want[i].origin, row); err != nil {
			t.Fatal(err)
		}
	}
	for range 2 {
		left := want
		err := s.flush()
		if err == nil {
			err = s.replay(func(got []record) error {
				if diff := cmp.Diff(left[:min(7, len(got))], got, cmp.AllowUnexported(record{})); diff != "" {
					t.Fatal(diff)
				}
				left = left[len(got):]
				return nil
			})
		}
		if err != nil || len(left) > 0 {
			t.Fatal(err, len(left))
		}
	}
}

// A value that was fitted once must fit as it is, and make one field of a bulk line.
func FuzzFit(f *testing.F) {
	for _, seed := range []string{"1.25", "-1e3", "2014/1/2 3:04:05.67", "-12:30:00.55", `{"a":[1e400]}`, "a,b", "\t\\"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, declared := range []string{
			"tinyint", "bigint unsigned", "bit(9)", "year", "decimal(5,1)", "double", "date", "datetime(1)", "time(1)", "json", "set('a','b')", "varchar(9)",
		} {
			c := &column{Type: mysqltype.Parse(declared)}
			once, _, err := newFitter(c, true)(transfer.String(text))
			if err != nil {
				continue
			}
			if twice, _, err := newFitter(c, false)(once); err != nil || twice != once {
				t.Fatalf("%q into %s gave %v, then %v, %v", text, declared, once, twice, err)
			}
			if line := appendLine(nil, transfer.Row{once}, []bool{false}); bytes.IndexAny(line, "\t\n") != len(line)-1 {
				t.Fatalf("%q gave the line %q", text, line)
			}
		}
	})
}

func FuzzSlice(f *testing.F) {
	f.Add("/* a */ truncate table `a`.b; -- c")
	f.Add("delete from t where a = ';'")
	f.Fuzz(func(t *testing.T, text string) {
		remove, _, err := Delete(text).sql("`t`")
		if again, splitErr := oneStatement(remove); err == nil && (splitErr != nil || !deletion.MatchString(again)) {
			t.Fatalf("%q gave %q, %v", text, remove, splitErr)
		}
	})
}
