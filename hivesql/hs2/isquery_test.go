package hs2

import "testing"

func TestAQueryIsToldFromOtherStatements(t *testing.T) {
	for sql, want := range map[string]bool{
		"SELECT 1":                            true,
		"-- first\n(select 1) union select 2": true,
		"DESC t":                              true,
		"EXPLAIN INSERT INTO t SELECT 1":      true,
		"WITH a AS (SELECT 'insert into') SELECT * FROM a":   true,
		"WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a": false,
		"FROM a INSERT /* all */ OVERWRITE TABLE t SELECT *": false,
		"CREATE TABLE t AS SELECT 1":                         false,
		"SET select=1":                                       false,
		"selection":                                          false,
	} {
		if isQuery(sql) != want {
			t.Errorf("%q is a query: %v", sql, !want)
		}
	}
}
