package sqoop

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hivebridge/hivebridge/internal/usertext"
)

const optionsFileFlag = "--options-file"

// expandOptionsFiles puts the arguments of each --options-file in its place.
func expandOptionsFiles(args []string) ([]string, error) {
	var expanded []string
	for len(args) > 0 {
		name, file, hasValue := strings.Cut(args[0], "=")
		if name != optionsFileFlag {
			expanded = append(expanded, args[0])
			args = args[1:]
			continue
		}

		args = args[1:]
		if !hasValue {
			if len(args) == 0 {
				return nil, usage("%s has no value", optionsFileFlag)
			}
			file, args = args[0], args[1:]
		}
		options, err := readOptionsFile(file)
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, options...)
	}
	return expanded, nil
}

// readOptionsFile reads stdin for "-".
func readOptionsFile(name string) (args []string, err error) {
	file := os.Stdin
	if name != "-" {
		file, err = os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
	}

	text, err := usertext.Read(file)
	if err == nil {
		args, err = parseOptionsFile(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return args, nil
}

// parseOptionsFile reads an argument from each line. A line may be a comment, be in quotes, or end in a backslash.
func parseOptionsFile(text string) ([]string, error) {
	var args []string
	var pending strings.Builder // the start of an argument that is continued
	for i, line := range usertext.Lines(text) {
		line = strings.TrimSpace(line)
		isBlankOrComment := line == "" || line[0] == '#'
		if isBlankOrComment && pending.Len() == 0 {
			continue
		}
		start, isContinued := strings.CutSuffix(line, `\`)
		pending.WriteString(start)
		if isContinued {
			continue
		}

		arg, err := parseArgument(pending.String())
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		args = append(args, arg)
		pending.Reset()
	}

	if pending.Len() > 0 {
		return nil, errors.New("the last line ends in a backslash")
	}
	return args, nil
}

func parseArgument(line string) (string, error) {
	if quote := line[0]; quote == '\'' || quote == '"' {
		if len(line) < 2 || line[len(line)-1] != quote {
			return "", errors.New("a quote is left open")
		}
		return line[1 : len(line)-1], nil
	}

	name, _, _ := strings.Cut(line, "=")
	if strings.HasPrefix(name, "--") && strings.ContainsAny(name, " \t") {
		return "", errors.New("an option and its value go on separate lines")
	}
	return line, nil
}
