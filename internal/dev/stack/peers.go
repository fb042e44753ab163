package stack

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The programs that tests and benchmarks compare us with.
var (
	javac = tool{
		title: "a JDK", program: "javac", versionFlag: "-version", version: "javac", conda: java.conda,
		apt: "sudo apt-get install default-jdk-headless", dnf: "sudo dnf install java-devel", brew: "brew install openjdk",
	}
	peers = map[string]tool{
		"duckdb": {title: "DuckDB", program: "duckdb", conda: "duckdb-cli", onlyConda: true},
		"jq":     {title: "jq", program: "jq", conda: "jq", onlyConda: true},
		"mysql":  {title: "the mysql client", program: "mysql", conda: "mysql-client=8.4", onlyConda: true},
	}
)

// Peer returns the path of duckdb, jq or mysql, and installs it if it must.
func (s *Stack) Peer(ctx context.Context, name string) (path string, err error) {
	err = s.locked(ctx, func() error {
		path, err = s.need(ctx, peers[name])
		return err
	})
	return path, err
}

// CompileJava compiles a file into dir, against the jars of a POM if one is named, and returns its command line.
func (s *Stack) CompileJava(ctx context.Context, pom, source, dir string) (argv []string, err error) {
	var compiler, jars string
	err = s.locked(ctx, func() error {
		if compiler, err = s.need(ctx, javac); err == nil && pom != "" {
			jars, err = s.classPath(ctx, pom, compiler)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	classes := dir + string(os.PathListSeparator) + jars
	if out, err := exec.CommandContext(ctx, compiler, "-proc:none", "-cp", classes, "-d", dir, source).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("javac: %w\n%s", err, lastLines(out))
	}
	return []string{filepath.Join(filepath.Dir(compiler), "java"), "-cp", classes, strings.TrimSuffix(filepath.Base(source), ".java")}, nil
}
