package stack

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// Hive 3 runs on Java 8 only, and the other servers accept it.
var java = tool{
	title:       "Java 8",
	program:     "java",
	versionFlag: "-version",
	version:     `"1.8.`,
	conda:       "openjdk=8",
	apt: "sudo apt-get install openjdk-8-jre-headless " +
		"(Debian has none: install micromamba, and it is fetched for you)",
	dnf:  "sudo dnf install java-1.8.0-openjdk-headless",
	brew: "brew install --cask zulu@8",
}

// A javaServer says how to run one of Apache's servers from its jars.
type javaServer struct {
	pom       string   // names pom/NAME.xml
	settings  string   // names settings/NAME.properties, which becomes NAME-site.xml
	overrides settings // take the place of those in that file
	flags     []string // for the JVM

	// setup, if set, adds files to p's folder. jvm is the command line up to the main class.
	setup func(ctx context.Context, s *Stack, p process, jvm []string) error
}

// command returns a process's command, which runs the main class with its arguments.
func (j javaServer) command(mainAndArgs ...string) commandFunc {
	return func(ctx context.Context, s *Stack, p process) ([]string, error) {
		jvm, err := j.configure(ctx, s, p)
		if err != nil {
			return nil, err
		}
		return withArgs(jvm, mainAndArgs...), nil
	}
}

// configure installs Java and the jars, and fills p's folder.
// It returns the command line up to the main class.
func (j javaServer) configure(ctx context.Context, s *Stack, p process) ([]string, error) {
	program, err := s.need(ctx, java)
	if err != nil {
		return nil, err
	}
	jars, err := s.classPath(ctx, j.pom, program)
	if err != nil {
		return nil, err
	}

	confDir := s.runPath(p.name, "conf")
	properties := embedded("settings/" + j.settings + ".properties")
	site := siteXML(string(properties), j.overrides, s.placeholders(p))
	if err := j.writeConfDir(confDir, site); err != nil {
		return nil, err
	}

	jvm := []string{
		program,
		"-cp", joinPaths(confDir, jars),
		"-XX:+UseSerialGC",
		"-XX:-UsePerfData",
		"-Dfile.encoding=UTF-8",
		"-Duser.timezone=UTC",
		"-Djava.net.preferIPv4Stack=true",
		"-Duser.home=" + s.runPath(p.name),
		"-Djava.io.tmpdir=" + s.runPath(p.name, "tmp"),
	}
	jvm = append(jvm, j.flags...)

	if j.setup != nil {
		if err := j.setup(ctx, s, p, jvm); err != nil {
			return nil, err
		}
	}
	return jvm, nil
}

// withArgs returns a copy of a command line, with more arguments.
func withArgs(argv []string, args ...string) []string {
	return slices.Concat(argv, args)
}

// writeConfDir writes the files that the server finds on its class path.
func (j javaServer) writeConfDir(dir string, site []byte) error {
	// HDFS will not start without folders for its web pages, which its jars lack.
	for _, webApp := range []string{"hdfs", "datanode"} {
		if err := os.MkdirAll(filepath.Join(dir, "webapps", webApp), 0o700); err != nil {
			return err
		}
	}

	contents := map[string][]byte{
		j.settings + "-site.xml": site,
		"core-site.xml":          site,
	}
	for _, name := range []string{"log4j.properties", "hive-log4j2.properties", "loopback.groovy"} {
		contents[name] = embedded("settings/" + name)
	}
	for name, text := range contents {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			return err
		}
	}
	return nil
}
