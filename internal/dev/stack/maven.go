package stack

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var maven = tool{
	title:       "Maven",
	program:     "mvn",
	versionFlag: "--version",
	version:     "Apache Maven",
	conda:       "maven",
	apt:         "sudo apt-get install maven",
	dnf:         "sudo dnf install maven",
	brew:        "brew install maven",
}

// classPath has Maven fetch the jars of pom/NAME.xml, once for each version of that file.
func (s *Stack) classPath(ctx context.Context, name, javaProgram string) (string, error) {
	pom := embedded("pom/" + name + ".xml")
	pomHash := sha256.Sum256(pom)
	dir := s.path("classpath", fmt.Sprintf("%s-%x", name, pomHash[:6]))
	listFile := filepath.Join(dir, "jars")

	jars, err := os.ReadFile(listFile)
	if err == nil && allExist(filepath.SplitList(string(jars))) {
		return string(jars), nil
	}

	mvn, err := s.need(ctx, maven)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, "pom.xml"), pom, 0o600); err != nil {
		return "", err
	}

	// The list gets its name only when it is whole, so an interrupted download is done again.
	partFile := listFile + ".part"
	cmd := exec.CommandContext(ctx, mvn,
		"--batch-mode",
		"--update-snapshots",
		"-Dmaven.repo.local="+s.path("maven"),
		"org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath",
		"-DincludeScope=runtime",
		"-Dmdep.outputFile="+partFile,
	)
	cmd.Dir = dir
	searchPath := joinPaths(filepath.Dir(mvn), os.Getenv("PATH"), filepath.Dir(javaProgram))
	cmd.Env = append(os.Environ(), "PATH="+searchPath)
	if err := s.download(cmd, name+"'s jars", "Downloaded from"); err != nil {
		return "", err
	}
	if err := os.Rename(partFile, listFile); err != nil {
		return "", err
	}

	jars, err = os.ReadFile(listFile)
	return string(jars), err
}

// joinPaths makes a class path, or a value for PATH.
func joinPaths(paths ...string) string {
	return strings.Join(paths, string(os.PathListSeparator))
}

func allExist(paths []string) bool {
	for _, path := range paths {
		if !exists(path) {
			return false
		}
	}
	return true
}
