package protocol

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// FuzzNote covers what a run reads from its tasks, whose programs may print anything.
func FuzzNote(f *testing.F) {
	bad := &transfer.RowError{Column: "a", Row: transfer.Row{transfer.Float(0.1), transfer.Null()}}
	seed, err := encode(Note{Reject: RejectOf(bad)})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed, uint(0), byte(1))
	f.Add([]byte("it failed\n1 Linux x86_64"), uint(0), byte(1))

	f.Fuzz(func(t *testing.T, data []byte, at uint, bits byte) {
		text := string(data)
		note := Note{
			Reject: RejectOf(&transfer.RowError{Raw: text, Row: transfer.Row{transfer.String(text)}}),
			Commit: Commit{Counters: map[string]int64{text: int64(at)}},
		}
		checkDamage(t, note, at, bits)

		// Few inputs have a right checksum, so this mostly shows that the others are refused safely.
		if note, err := ParseNote(base64.StdEncoding.EncodeToString(data)); err == nil {
			if got := note.Reject.RowError(); len(got.Row) != len(note.Reject.Row) {
				t.Errorf("%+v gave %+v", note.Reject, got)
			}
		}
		if exit, err := ParseExit(hex.EncodeToString(data)); err == nil {
			if !strings.Contains(text, exit.Printed) || !strings.HasSuffix(text, exit.Machine) {
				t.Errorf("%q gave %+v", data, exit)
			}
		}
	})
}

// FuzzSpec wants a task to get the spec that was sent, or an error.
func FuzzSpec(f *testing.F) {
	seed, err := Spec{Input: LineColumns, Table: &ddlgen.Table{Text: &hivetext.Format{Null: new("")}}}.Encode()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(seed), uint(0), byte(1))
	f.Add("\xfe", uint(0), byte(1))

	f.Fuzz(func(t *testing.T, text string, at uint, bits byte) {
		spec := Spec{
			Input:   LineColumns,
			Table:   &ddlgen.Table{Text: &hivetext.Format{Delimiter: text}, Properties: map[string]string{text: text}},
			Changed: map[Time]bool{{Type: "date", Text: text}: true},
		}
		checkDamage(t, specFile{Version: version, Spec: spec}, at, bits)

		if spec, err := DecodeSpec([]byte(text)); err == nil && spec.Table == nil {
			t.Error("the spec has no table")
		}
	})
}

// checkDamage wants a message to arrive as it was sent, and to be refused with some bits of one byte flipped.
func checkDamage[M message](t *testing.T, sent M, at uint, bits byte) {
	t.Helper()
	data, err := encode(sent)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := decode[M](data); err != nil || !reflect.DeepEqual(got, sent) {
		t.Fatalf("%+v arrived as %+v, %v", sent, got, err)
	}
	if bits == 0 {
		return
	}

	data[at%uint(len(data))] ^= bits
	if _, err := decode[M](data); !errors.Is(err, errDamaged) {
		t.Fatalf("with byte %d damaged, the error is %v", at%uint(len(data)), err)
	}
}

func TestANoteThatIsCutShortOrHasAnyByteChangedIsRefused(t *testing.T) {
	note := Note{Commit: Commit{Stats: transfer.Stats{Written: 7}, Counters: map[string]int64{"words": 3}}}
	data, err := encode(note)
	if err != nil {
		t.Fatal(err)
	}
	for at := range data {
		checkDamage(t, note, uint(at), 0x02)
		if _, err := decode[Note](data[:at]); !errors.Is(err, errDamaged) {
			t.Errorf("cut to %d bytes, the error is %v", at, err)
		}
	}
}

func TestASpecThatLacksItsTableOrItsFormatIsAnError(t *testing.T) {
	for _, file := range []specFile{
		{Version: version},
		{Version: version, NullIsEmpty: true, Spec: Spec{Table: &ddlgen.Table{Name: "t"}}},
	} {
		data, err := encode(file)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := DecodeSpec(data); err == nil {
			t.Errorf("%+v was decoded", file)
		}
	}
}
