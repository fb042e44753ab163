package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
)

// Options that only tune Sqoop, and whether each takes a value.
var tuning = map[string]bool{
	"-m": true, "--num-mappers": true, "--batch": false, "--staging-table": true, "--clear-staging-table": false, "--driver": true,
	"--verbose": false, "--outdir": true, "--bindir": true, "-D": true, "--class-name": true, "--package-name": true,
	"--mapreduce-job-name": true, "--hadoop-home": true, "--hadoop-mapred-home": true, "--relaxed-isolation": false, "--connection-manager": true,
}

func (j *job) defineSqoopOptions() {
	for _, o := range [][3]string{
		{"connect", "", "a jdbc:mysql:// `URL` (default $MYSQL_DSN)"},
		{"username", "", "the `user`"},
		{"password", "", "the `password`"},
		{"password-file", "", "read it from this `path`"},
		{"table", "", "the `table`"},
		{"columns", "", "its `columns`, in the order of the fields (default all)"},
		{"export-dir", "", "the `path` of a folder, a file or a glob"},
		{"input-fields-terminated-by", "", "the `character` between fields (default a comma)"},
		{"fields-terminated-by", "", "the same `character`, if that is not given"},
		{"input-lines-terminated-by", `\n`, "the `character` after a row"},
		{"input-escaped-by", "", "the escape `character`"},
		{"input-null-string", "null", "the `text` for NULL in string columns"},
		{"input-null-non-string", "null", "the `text` for NULL in other columns, where an empty field is NULL too"},
		{"update-key", "", "update the rows that match in these `columns`"},
		{"update-mode", "updateonly", "the `mode`: updateonly, or allowinsert to add the rows that match nothing"},
	} {
		j.String(o[0], o[1], o[2])
	}
	j.Bool("direct", false, "write with LOAD DATA LOCAL where that is possible")
	j.Bool("prompt", false, "ask for the password; also -P")
	j.MayBeEmpty = []string{"password", "input-null-string", "input-null-non-string"}
}

// translate turns Sqoop's arguments into ours. Its errors never quote an argument that could be part of a password.
func (j *job) translate(args []string) (ours []string, err error) {
	if args, err = expandOptionsFiles(args); err != nil {
		return nil, err
	}
	if len(args) > 0 && args[0] == "export" {
		args = args[1:]
	}
	var ignored []string
	for last := ""; len(args) > 0; {
		name, value, attached := strings.Cut(args[0], "=")
		if args = args[1:]; len(name) > 2 && (name[:2] == "-D" || name[:2] == "-m" && name[2] <= '9' && name[2] >= '0') {
			name, attached = name[:2], true
		} else if strings.HasPrefix(name, "-p") && j.Lookup(name[1:]) == nil && name != "-package-name" {
			return nil, cli.Usage("-p is not supported: write --password, --password-file or -P")
		} else if len(name) > 2 && name[0] == '-' && name[1] != '-' { // Sqoop takes -table for --table
			name = "-" + name
		}
		name = strings.NewReplacer("--m ", "-m", "--lines-terminated-by ", "--input-lines-terminated-by", "-P ", "--prompt", " ", "").Replace(name + " ")
		flag := j.Lookup(strings.TrimPrefix(name, "--"))
		if takesValue := tuning[name] || flag != nil && flag.NoOptDefVal == ""; takesValue && !attached && name[0] == '-' {
			if len(args) == 0 || strings.HasPrefix(args[0], "--") && j.Lookup(args[0][2:]) != nil {
				return nil, cli.Usage("%s has no value", name)
			}
			value, args, attached = args[0], args[1:], true
		}
		switch _, tunes := tuning[name]; {
		case tunes:
			ignored = append(ignored, name)
		case name == "--export-dir":
			j.dirs = append(j.dirs, value)
			for ; len(args) > 0 && !strings.HasPrefix(args[0], "-"); args = args[1:] { // a glob that the shell expanded
				j.dirs = append(j.dirs, args[0])
			}
		case flag != nil && name[0] == '-' && attached:
			ours = append(ours, name+"="+value)
		case flag != nil && name[0] == '-', name == "--help", name == "-h":
			ours = append(ours, name)
		case strings.HasPrefix(name, "--null-"):
			return nil, cli.Usage("%s is for imports: write --input%s", name, name[1:])
		case strings.HasPrefix(name, "-"):
			return nil, cli.Usage("%s is not supported", name)
		case last == "":
			return nil, cli.Usage("the first argument is not an option")
		default:
			return nil, cli.Usage("there is a stray argument after %q", last)
		}
		last = name
	}
	if slices.Contains(j.dirs, "") {
		return nil, cli.Usage("--export-dir has no value")
	}
	if ignored != nil {
		j.Note("note: these have no effect here: %s", strings.Join(slices.Compact(ignored), ", "))
	}
	return ours, nil
}

func expandOptionsFiles(args []string) (expanded []string, err error) {
	for i := 0; i < len(args); i++ {
		file, attached := strings.CutPrefix(args[i], "--options-file=")
		if !attached && args[i] != "--options-file" {
			expanded = append(expanded, args[i])
			continue
		}
		if !attached {
			if i++; i == len(args) {
				return nil, cli.Usage("--options-file has no value")
			}
			file = args[i]
		}
		text, err := cli.ReadText(file, "utf-8")
		if err != nil {
			return nil, err
		}
		options, err := parseOptionsFile(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		expanded = append(expanded, options...)
	}
	return expanded, nil
}

// parseOptionsFile reads an argument from each line. A line may be a comment, be in quotes, or be continued by a backslash.
func parseOptionsFile(text string) (args []string, err error) {
	var open strings.Builder
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		if line = strings.TrimSpace(line); open.Len() == 0 && (line == "" || line[0] == '#') {
			continue
		}
		if start, continued := strings.CutSuffix(line, `\`); continued {
			open.WriteString(start)
			continue
		}
		line = open.String() + line
		if open.Reset(); line[0] == '\'' || line[0] == '"' {
			if len(line) < 2 || line[len(line)-1] != line[0] {
				return nil, fmt.Errorf("line %d: a quote is left open", i+1)
			}
			line = line[1 : len(line)-1]
		} else if strings.HasPrefix(line, "--") && strings.ContainsAny(strings.SplitN(line, "=", 2)[0], " \t") {
			return nil, fmt.Errorf("line %d: an option and its value go on separate lines", i+1)
		}
		args = append(args, line)
	}
	if open.Len() > 0 {
		return nil, errors.New("the last line ends in a backslash")
	}
	return args, nil
}
