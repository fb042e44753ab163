package layout

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/hivebridge/hivebridge/"

func TestLightPackagesCompileNoDriver(t *testing.T) {
	light := strings.Fields("hivesql transfer transfer/transfertest transfer/hivetext transfer/hiveload ddlgen rowkey hbasesink/hbasemap")
	for _, name := range light {
		out, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+name).Output()
		if err != nil {
			t.Fatal(err)
		}
		for path := range strings.FieldsSeq(string(out)) {
			ours, isOurs := strings.CutPrefix(path, module)
			allowed := strings.HasPrefix(path, "golang.org/x/") || isOurs && (slices.Contains(light, ours) || strings.HasPrefix(ours, "internal/")) ||
				name == "transfer/transfertest" && strings.HasPrefix(path, "github.com/google/go-cmp/")
			if !allowed {
				t.Errorf("%s imports %s", name, path)
			}
		}
	}
}
