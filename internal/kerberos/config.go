package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	defaultConfigFile = "/etc/krb5.conf"
	// maxIncludeDepth stops files that include each other.
	maxIncludeDepth = 8
)

// includedName matches the files that includedir reads. Editors' and packagers' copies are left out.
var includedName = regexp.MustCompile(`^([\w-]+|[^.].*\.conf)$`)

// A config holds the values of krb5.conf in the order read, by a path such as "realms EXAMPLE.COM kdc".
type config map[string][]string

// loadConfig reads the files that KRB5_CONFIG lists, or the usual one. With DNS, a realm can do without any.
func loadConfig() (config, error) {
	listed := os.Getenv("KRB5_CONFIG")
	c := config{}
	for _, file := range filepath.SplitList(cmp.Or(listed, defaultConfigFile)) {
		if err := c.readFile(file, 0); err != nil {
			return nil, err
		}
	}
	if listed != "" && len(c) == 0 {
		return nil, fmt.Errorf("KRB5_CONFIG names %s, which is missing or empty", listed)
	}
	return c, nil
}

// readFile passes over a missing file, since a krb5.conf that was copied into a container lacks those that it includes.
func (c config) readFile(file string, depth int) error {
	if depth > maxIncludeDepth {
		return fmt.Errorf("%s includes itself", file)
	}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}

	return c.parse(string(text), func(directive, path string) error {
		if directive == "includedir" {
			return c.readDir(path, depth+1)
		}
		return c.readFile(path, depth+1)
	})
}

func (c config) readDir(dir string, depth int) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() || !includedName.MatchString(entry.Name()) {
			continue
		}
		if err := c.readFile(filepath.Join(dir, entry.Name()), depth); err != nil {
			return err
		}
	}
	return nil
}

// parse adds the values of one file. It passes over lines that it does not know, which are meant for other programs.
func (c config) parse(text string, include func(directive, path string) error) error {
	var groups []string // the section, and the braces that are open in it
	var lastName string // a group's brace may stand on the line after its name
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || line[0] == ';' {
			continue
		}
		firstWord := strings.Fields(line)[0]
		name, value, _ := strings.Cut(line, "=")
		name = strings.Trim(name, " \t*") // a star marks a value as final
		value = strings.TrimSpace(value)

		switch {
		case firstWord == "include" || firstWord == "includedir":
			if err := include(firstWord, strings.TrimSpace(line[len(firstWord):])); err != nil {
				return err
			}
		case line[0] == '[':
			section, _, _ := strings.Cut(line[1:], "]")
			groups = []string{section}
		case line[0] == '}' && len(groups) > 1:
			groups = groups[:len(groups)-1]
		case line[0] == '{':
			groups = append(groups, lastName)
		case strings.HasPrefix(value, "{"):
			groups = append(groups, name)
		case value != "":
			path := strings.Join(groups, " ") + " " + name
			c[path] = append(c[path], strings.Trim(value, `"`))
		}
		lastName = name
	}
	return nil
}

func (c config) values(path ...string) []string { return c[strings.Join(path, " ")] }

// value returns the first of a setting's values, which is the one that counts.
func (c config) value(path ...string) string { return cmp.Or(c.values(path...)...) }

// libDefault returns a value of the section libdefaults.
func (c config) libDefault(name string) string { return c.value("libdefaults", name) }

// realmOf returns the realm that the section domain_realm gives a host or its nearest domain, if any.
func (c config) realmOf(host string) string {
	domain := strings.ToLower(host)
	for domain != "" {
		if realm := c.value("domain_realm", domain); realm != "" {
			return realm
		}
		_, domain, _ = strings.Cut(domain, ".")
		if realm := c.value("domain_realm", "."+domain); realm != "" {
			return realm
		}
	}
	return ""
}

func (c config) findsKDCsInDNS() bool {
	switch strings.ToLower(c.libDefault("dns_lookup_kdc")) {
	case "false", "no", "n", "off", "0":
		return false
	}
	return true
}
