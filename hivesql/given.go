package hivesql

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/internal/variables"
)

// An assignment gives a variable or a setting its value.
type assignment struct {
	name  string // with its namespace
	value string
}

func (a assignment) isSetting() bool { return strings.HasPrefix(a.name, variables.Hiveconf) }

// String names what is assigned, for a message.
func (a assignment) String() string {
	if a.isSetting() {
		return "the setting " + variables.ShortName(a.name)
	}
	return "the variable " + variables.ShortName(a.name)
}

// badName matches what SET or ${name} would not read as part of a name.
var badName = regexp.MustCompile(`^$|--|[\s\pC=;${}]`)

// givenAssignments returns the options' variables and settings, in the order in which they are set.
func givenAssignments(opts *ScriptOptions) ([]assignment, error) {
	var given []assignment
	for name, value := range opts.Variables {
		given = append(given, assignment{name: variables.Hivevar + name, value: value})
	}
	for name, value := range opts.Settings {
		given = append(given, assignment{name: variables.Hiveconf + name, value: value})
	}
	slices.SortFunc(given, func(a, b assignment) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.name, b.name))
	})

	for _, a := range given {
		name := variables.ShortName(a.name)
		if badName.MatchString(name) || !utf8.ValidString(name) {
			return nil, fmt.Errorf("%.80q cannot be the name of a variable or a setting", name)
		}
		if !utf8.ValidString(a.value) {
			return nil, fmt.Errorf("the value of %v is not UTF-8", a)
		}
	}
	return given, nil
}

// rank puts a value after those that it may refer to, and keeps substitution on until all are set.
func (a assignment) rank() int {
	switch {
	case a.name == variables.HiveSwitch || a.name == variables.SparkSwitch:
		return 2
	case strings.Contains(a.value, "${"):
		return 1
	}
	return 0
}

// hadoopSetting matches the settings of Hive and what runs beneath it. Many have no default,
// so a server does not know them until they are set.
var hadoopSetting = regexp.MustCompile(`^hiveconf:(?:hive|metastore|hadoop|mapred|mapreduce|yarn|tez|spark|` +
	`fs|dfs|io|ipc|hbase|zookeeper|orc|parquet|avro|iceberg)\.`)
