package stack

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// peers are the programs that tests and benchmarks compare us with.
var peers = map[string]tool{
	"duckdb": {title: "DuckDB", program: "duckdb", conda: "duckdb-cli", onlyConda: true},
	"jq":     {title: "jq", program: "jq", conda: "jq", onlyConda: true},
	"mysql":  {title: "the mysql client", program: "mysql", conda: "mysql-client=8.4", onlyConda: true},
}

// javac compiles the peers that are written in Java.
var javac = tool{
	title:       "a JDK",
	program:     "javac",
	versionFlag: "-version",
	version:     "javac",
	conda:       java.conda,
	apt:         "sudo apt-get install default-jdk-headless",
	dnf:         "sudo dnf install java-devel",
	brew:        "brew install openjdk",
}

// Peer returns the path of duckdb, jq or mysql, and installs it if it must.
func (s *Stack) Peer(ctx context.Context, name string) (path string, err error) {
	err = s.withLock(ctx, func() error {
		path, err = s.need(ctx, peers[name])
		return err
	})
	return path, err
}

// CompileJava compiles a file into dir, against the jars of a POM if one is named.
// It returns the command line that runs the program.
func (s *Stack) CompileJava(ctx context.Context, pom, source, dir string) (argv []string, err error) {
	var compiler, jars string
	err = s.withLock(ctx, func() error {
		compiler, err = s.need(ctx, javac)
		if err != nil {
			return err
		}
		if pom == "" {
			return nil
		}
		jars, err = s.classPath(ctx, pom, compiler)
		return err
	})
	if err != nil {
		return nil, err
	}

	classPath := joinPaths(dir, jars)
	compile := exec.CommandContext(ctx, compiler, "-proc:none", "-cp", classPath, "-d", dir, source)
	if out, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("javac: %w\n%s", err, lastLines(out))
	}

	javaProgram := filepath.Join(filepath.Dir(compiler), "java")
	mainClass := strings.TrimSuffix(filepath.Base(source), ".java")
	return []string{javaProgram, "-cp", classPath, mainClass}, nil
}
