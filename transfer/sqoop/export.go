package sqoop

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// ExportHelp describes the options that [ParseExport] takes, for a program's --help.
const ExportHelp = `      --connect URL                 a jdbc:mysql:// URL
      --username user               the user
      --password password           the password
      --password-file path          read it from this path
  -P, --prompt                      ask for the password
      --table table                 the table
      --columns columns             its columns, in the order of the fields (default the visible ones)
      --export-dir path             a folder, a file or a glob
      --input-fields-terminated-by  the character between fields (default a comma); also --fields-terminated-by
      --input-lines-terminated-by   the character after a row (default \n)
      --input-escaped-by            the escape character
      --input-null-string text      the text for NULL in string columns (default null)
      --input-null-non-string text  the same for other columns, where an empty field is NULL too
      --update-key columns          update the rows that match in these columns
      --update-mode mode            updateonly, or allowinsert to add the rows that match nothing
      --direct                      write with LOAD DATA LOCAL where that is possible
      --options-file file           read more arguments from this file, one on each line`

var exportFlags = Flags{
	"--connect":                    true,
	"--username":                   true,
	"--password":                   true,
	"--password-file":              true,
	"--prompt":                     false,
	"--table":                      true,
	"--columns":                    true,
	"--export-dir":                 true,
	"--input-fields-terminated-by": true,
	"--fields-terminated-by":       true,
	"--input-lines-terminated-by":  true,
	"--input-escaped-by":           true,
	"--input-null-string":          true,
	"--input-null-non-string":      true,
	"--update-key":                 true,
	"--update-mode":                true,
	"--direct":                     false,
}

// mayBeEmpty lists the options for which an empty value has a meaning.
var mayBeEmpty = []string{"--password", "--input-null-string", "--input-null-non-string"}

// Export is what a command line of `sqoop export` asks for.
type Export struct {
	// Connect is a JDBC URL. Prompt says that the caller should ask for the Password.
	Connect      string
	Username     string
	Password     string
	PasswordFile string
	Prompt       bool

	Table string
	// Columns are those of the fields, in order. Nil is the table's visible columns.
	Columns []string
	// UpdateKey is nil for an export that only adds rows. AllowInsert makes an update an upsert.
	UpdateKey   []string
	AllowInsert bool
	Direct      bool

	// Paths are the folders, files and globs to read.
	Paths []string
	// Delimiter, Escape and RowEnd are one byte each. An empty Escape is none, and an empty RowEnd is a line break.
	Delimiter string
	Escape    string
	RowEnd    string
	// NullString and NullNonString stand for NULL in string columns and in others. Nil is Sqoop's default, "null".
	NullString    *string
	NullNonString *string

	// Notes tell of options that have no effect.
	Notes []string
}

// ParseExport reads the arguments of `sqoop export`. Those that are among the calling program's own flags
// come back as rest, each as one word: --name or --name=value.
//
// It does not insist on --table and --export-dir, so that a program can first answer --help. [Export.Check] does.
func ParseExport(args []string, own Flags) (e *Export, rest []string, err error) {
	line, err := parseCommandLine("export", args, exportFlags, own)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(line.values)) {
		if slices.Contains(line.values[name], "") && !slices.Contains(mayBeEmpty, name) {
			return nil, nil, usage("%s has no value", name)
		}
	}

	e = &Export{
		Connect:       line.text("--connect"),
		Username:      line.text("--username"),
		Password:      line.text("--password"),
		PasswordFile:  line.text("--password-file"),
		Table:         line.text("--table"),
		Columns:       splitNames(line.text("--columns")),
		UpdateKey:     splitNames(line.text("--update-key")),
		Paths:         line.values["--export-dir"],
		NullString:    javaString(line.last("--input-null-string")),
		NullNonString: javaString(line.last("--input-null-non-string")),
	}
	if line.ignored != nil {
		e.Notes = append(e.Notes, "these have no effect here: "+strings.Join(line.ignored, ", "))
	}
	if err := cmp.Or(e.readSwitches(line), e.readUpdateMode(line), e.readFormat(line)); err != nil {
		return nil, nil, err
	}
	return e, line.own, nil
}

// Check refuses an export that lacks what every export needs.
func (e *Export) Check() error {
	if e.Table == "" || len(e.Paths) == 0 {
		return usage("--table and --export-dir are needed")
	}
	return nil
}

func (e *Export) readSwitches(line *commandLine) error {
	for name, field := range map[string]*bool{"--direct": &e.Direct, "--prompt": &e.Prompt} {
		on, err := strconv.ParseBool(cmp.Or(line.text(name), "false"))
		if err != nil {
			return usage("%s takes no value", name)
		}
		*field = on
	}
	return nil
}

func (e *Export) readUpdateMode(line *commandLine) error {
	mode := line.text("--update-mode")
	if mode != "" && mode != "updateonly" && mode != "allowinsert" {
		return usage("--update-mode is updateonly or allowinsert")
	}
	if mode != "" && e.UpdateKey == nil {
		e.Notes = append(e.Notes, "without --update-key, --update-mode has no effect")
	}
	e.AllowInsert = mode == "allowinsert"
	return nil
}

func (e *Export) readFormat(line *commandLine) error {
	var failure error
	character := func(name, otherwise string) string {
		c, err := hivetext.ParseByte(cmp.Or(line.text(name), otherwise))
		if err != nil && failure == nil {
			failure = usage("%s: %w", name, err)
		}
		return c
	}

	e.Delimiter = character("--input-fields-terminated-by", cmp.Or(line.text("--fields-terminated-by"), ","))
	e.Escape = strings.Trim(character("--input-escaped-by", `\0`), "\x00") // NUL turns it off
	if line.text("--input-lines-terminated-by") != `\r\n` {
		e.RowEnd = strings.Trim(character("--input-lines-terminated-by", `\n`), "\r\n")
	}
	return failure
}

// splitNames returns nil for an empty list.
func splitNames(list string) []string {
	if list == "" {
		return nil
	}
	names := strings.Split(list, ",")
	for i, name := range names {
		names[i] = strings.Trim(name, " \t\r\n`")
	}
	return names
}

// javaString reads an option as Sqoop does, which pastes it into Java source: \\N is \N.
func javaString(option *string) *string {
	if option == nil {
		return nil
	}
	if text, err := strconv.Unquote(`"` + *option + `"`); err == nil {
		return &text
	}
	return option
}
