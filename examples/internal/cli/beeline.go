package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const giveURL = "give the server as -u jdbc:hive2://host:10000/db, or in HIVE_URL"

// refusedOptions are those of Beeline and hive that would change a run, with what to do. Long ones are in lower case.
var refusedOptions = map[string]string{
	"a":                          "put auth= or principal= in the URL",
	"c":                          giveURL,
	"h":                          giveURL,
	"r":                          giveURL,
	"property-file":              giveURL,
	"config":                     giveURL,
	"service":                    "leave it out",
	"auxpath":                    "put ADD JAR in the script",
	"force":                      stopsAtFailure,
	"delimiter":                  "end statements with a semicolon",
	"autocommit":                 "each statement commits by itself",
	"isolation":                  "leave it out, since Hive has one level",
	"numberformat":               "use format_number in the query",
	"escapecrlf":                 "use regexp_replace in the query",
	"convertbinaryarraytostring": "use hex or base64 in the query",
}

const stopsAtFailure = "a script stops at its first failure, so run what may fail as a script of its own"

var (
	// alwaysSo are the values of refused options that say what we do anyway.
	alwaysSo = []string{
		"force=false", "autocommit", "autocommit=true", "escapecrlf=false", "delimiter=;",
		"convertbinaryarraytostring", "convertbinaryarraytostring=true",
	}
	// displayOptions shape only Beeline's tables, prompt and messages.
	displayOptions = []string{
		"autosave", "color", "fastconnect", "headerinterval", "incremental", "incrementalbufferrows",
		"maxcolumnwidth", "maxhistoryrows", "maxwidth", "showdbinprompt", "showelapsedtime", "shownestederrs",
		"showwarnings", "truncatetable",
	}
	// otherSpellings are our names for long options of Beeline and hive.
	otherSpellings = map[string]string{"define": "hivevar", "password-file": "hive-password-file"}
)

// respell writes Beeline's long options as we do. Beeline takes most of them in any letter case.
func (c *Command) respell(args []string) []string {
	spellings := maps.Clone(otherSpellings)
	c.VisitAll(func(f *pflag.Flag) {
		if c.isFromHive(f.Name) {
			spellings[strings.ToLower(f.Name)] = f.Name
		}
	})

	respelled := slices.Clone(args)
	for i, arg := range args {
		option, isLong := strings.CutPrefix(arg, "--")
		name, _, _ := strings.Cut(option, "=")
		if ours, known := spellings[strings.ToLower(name)]; isLong && known {
			respelled[i] = "--" + ours + option[len(name):]
		}
	}
	return respelled
}

// dropBeelineOptions leaves out Beeline's long options that change nothing here, and refuses those that we lack.
func (c *Command) dropBeelineOptions(args []string) ([]string, error) {
	options, params := c.separate(args)
	var kept []string
	for _, arg := range options {
		option, isLong := strings.CutPrefix(arg, "--")
		name, _, _ := strings.Cut(option, "=")
		advice, isRefused := refusedOptions[strings.ToLower(name)]
		switch {
		case !isLong:
			kept = append(kept, arg)
		case slices.Contains(alwaysSo, strings.ToLower(option)):
		case slices.Contains(displayOptions, strings.ToLower(name)):
			c.Note("--%s has no effect", name)
		case isRefused:
			return nil, Usage("--%s is not supported: %s", name, advice)
		default:
			kept = append(kept, arg)
		}
	}
	return slices.Concat(params, kept), nil
}
