package folder

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestBeginSweepsKilledRunsAndSparesLiveOnes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot lock a folder")
	}
	target := filepath.Join(t.TempDir(), "day")
	begin := func() *Draft {
		d, err := Begin(target)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = d.Close() })
		return d
	}
	killed, running := begin(), begin()
	killed.unlock()
	if err := os.Mkdir(killed.aside(), 0o700); err != nil { // as after a kill between two renames
		t.Fatal(err)
	}
	begin()
	for path, want := range map[string]bool{killed.Path: false, running.Path: true, target: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}
