package mysqlconn

import (
	"database/sql"
	"testing"
)

func TestOnlyHarmlessModesAreKept(t *testing.T) {
	wanted := wantedValues(map[string]string{"sql_mode": "ANSI_QUOTES,EMPTY_STRING_IS_NULL,PAD_CHAR_TO_FULL_LENGTH"})
	if got := wanted["sql_mode"]; got != "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ANSI_QUOTES" {
		t.Error(got)
	}
}

func TestOnlyReadCommittedIsKept(t *testing.T) {
	for inherited, want := range map[string]string{"READ-UNCOMMITTED": "REPEATABLE-READ", "READ-COMMITTED": ""} {
		if got := wantedValues(map[string]string{"tx_isolation": inherited})["tx_isolation"]; got != want {
			t.Errorf("%s gave %q", inherited, got)
		}
	}
}

func TestWhatWasChangedIsPutBack(t *testing.T) {
	s := &Session{
		inherited: map[string]string{
			"sql_mode": "", "sql_select_limit": "10", "character_set_results": "NULL", "x": "1",
		},
		changed:  map[string]string{"sql_mode": "A", "sql_select_limit": "99", "character_set_results": "utf8mb4"},
		userVars: map[string]bool{"@n": true},
	}
	want := "SET SESSION character_set_results = NULL, SESSION sql_mode = '', SESSION sql_select_limit = 10, @n = NULL"
	if got := s.restoreSQL(); got != want {
		t.Error(got)
	}
}

func TestAPoolWithoutALimitIsNeverFull(t *testing.T) {
	if IsFull(sql.DBStats{InUse: 9}) || !IsFull(sql.DBStats{InUse: 2, MaxOpenConnections: 2}) {
		t.Error("wrong answer")
	}
}
