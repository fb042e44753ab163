package variables

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// The settings that steer the server's substitution.
const (
	HiveSwitch   = Hiveconf + "hive.variable.substitute"
	SparkSwitch  = Hiveconf + "spark.sql.variable.substitute"
	depthSetting = Hiveconf + "hive.variable.substitute.depth"
)

const (
	defaultDepth = 40
	// maxHadoopFills is how many variables Hadoop fills in the value of one setting.
	maxHadoopFills = 20

	// A script has one budget, so that its time is linear however its variables multiply.
	baseBudget    = 32 << 20
	budgetPerByte = 64
	costOfFill    = 128
)

var errTooLarge = errors.New("its variables grow without bound, or past 32 MiB: does one refer to itself?")

// Enabled reports whether the server fills variables at this point.
func (t *Table) Enabled() (bool, error) {
	name := HiveSwitch
	if t.spark {
		name = SparkSwitch
	}
	text, _, err := t.use(name)
	return !strings.EqualFold(strings.TrimSpace(text), "false"), err
}

// Expand fills variables as Hive does: in passes, until one fills nothing. Those that are not set stay in the text.
func (t *Table) Expand(text string) (string, error) {
	depth, err := t.depth()
	if err != nil {
		return "", err
	}

	var lastFilled string
	for range depth + 1 {
		text, lastFilled, err = t.fillOnce(text)
		if err != nil || lastFilled == "" {
			return text, err
		}
	}
	return "", fmt.Errorf("${%.80s} refers to itself, or lies more than %d variables deep", lastFilled, depth)
}

func (t *Table) depth() (int, error) {
	text, _, err := t.use(depthSetting)
	if err != nil {
		return 0, err
	}
	if depth, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32); err == nil {
		return int(depth), nil
	}
	return defaultDepth, nil
}

// fillOnce makes one pass. It returns the name of the last variable that it filled, if there was one.
func (t *Table) fillOnce(text string) (filled, lastName string, err error) {
	var out strings.Builder
	copied := 0 // how much of text is in out
	for v := range sqlscan.Variables(text) {
		value, isSet, err := t.resolve(v.Name)
		if err != nil {
			return "", "", err
		}
		if !isSet {
			continue
		}
		if err := t.spend(len(value) + costOfFill); err != nil {
			return "", "", err
		}

		out.WriteString(text[copied:v.Start])
		out.WriteString(value)
		copied = v.End
		lastName = v.Name
	}
	out.WriteString(text[copied:])
	return out.String(), lastName, t.spend(len(text))
}

func (t *Table) spend(bytes int) error {
	t.budget -= bytes
	if t.budget < 0 {
		return errTooLarge
	}
	return nil
}

// redactedBySpark joins the defaults of spark.sql.redaction.options.regex and spark.redaction.regex.
var redactedBySpark = regexp.MustCompile(`(?i)url|secret|password|token|access[.]key|\(redacted\)`)

// resolve returns what ${name} stands for.
func (t *Table) resolve(name string) (text string, isSet bool, err error) {
	fullName := FullName(name, Hivevar)
	text, isSet, err = t.use(fullName)
	isRedacted := t.spark && isSet && !strings.HasPrefix(fullName, Env) && !strings.HasPrefix(fullName, System) &&
		redactedBySpark.MatchString(ShortName(fullName)+" "+text)
	switch {
	case isRedacted:
		return "", false, fmt.Errorf("on Spark, ${%.80s} would be filled with asterisks, since its name or value "+
			"has url, secret, password or token in it: use a {$name} parameter", name)
	case err != nil || t.spark || strings.HasPrefix(fullName, Hivevar):
		return text, isSet, err
	case !isSet:
		return t.use(Hivevar + name) // so a variable named env:X stands in for one that the server lacks
	case strings.HasPrefix(fullName, Hiveconf):
		text, err = t.ExpandSetting(text)
	}
	return text, true, err
}

// ExpandSetting does what Hadoop does whenever a setting is read: it takes ${name} for a system property
// or another setting, and stops at the first that is neither.
func (t *Table) ExpandSetting(text string) (string, error) {
	for range maxHadoopFills {
		v, found := sqlscan.FirstVariable(text)
		if !found {
			return text, nil
		}
		candidates := []string{System + v.Name, Hiveconf + v.Name}
		if name, isEnv := strings.CutPrefix(v.Name, "env."); isEnv {
			candidates[0] = Env + name
		}
		value, isSet, err := t.use(candidates...)
		if err != nil || !isSet {
			return text, err
		}

		text = text[:v.Start] + value + text[v.End:]
		if err := t.spend(len(text) + costOfFill); err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("a setting refers to itself, or to more than %d others: %.80q", maxHadoopFills, text)
}
