package stack

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

//go:embed pom settings
var files embed.FS

// Hive 3 runs on Java 8 only, and the other servers accept it.
var java = tool{
	title: "Java 8", program: "java", versionFlag: "-version", version: `"1.8.`, conda: "openjdk=8",
	apt: "sudo apt-get install openjdk-8-jre-headless (Debian has none: install micromamba, and it is fetched for you)",
	dnf: "sudo dnf install java-1.8.0-openjdk-headless", brew: "brew install --cask zulu@8",
}

var maven = tool{
	title: "Maven", program: "mvn", versionFlag: "--version", version: "Apache Maven", conda: "maven",
	apt: "sudo apt-get install maven", dnf: "sudo dnf install maven", brew: "brew install maven",
}

// A javaServer says how to run one of Apache's servers from its jars.
type javaServer struct {
	pom       string // names pom/NAME.xml
	settings  string // names settings/NAME.properties, which becomes NAME-site.xml
	overrides map[string]string
	flags     []string // for the JVM
	// setup, if set, adds to the folder. It gets the command line up to the main class.
	setup func(ctx context.Context, s *Stack, p process, java []string) error
}

// command writes the configuration into p's folder, and returns the command line up to the main class.
func (j javaServer) command(ctx context.Context, s *Stack, p process) ([]string, error) {
	program, err := s.need(ctx, java)
	if err != nil {
		return nil, err
	}
	jars, err := s.classPath(ctx, j.pom, program)
	if err != nil {
		return nil, err
	}
	conf := s.runPath(p.name, "conf")
	settings, _ := files.ReadFile("settings/" + j.settings + ".properties")
	site := siteXML(string(settings), j.overrides, s.placeholders(p))
	contents := map[string][]byte{j.settings + "-site.xml": site, "core-site.xml": site}
	for _, name := range []string{"log4j.properties", "hive-log4j2.properties", "loopback.groovy"} {
		contents[name], _ = files.ReadFile("settings/" + name)
	}
	// HDFS will not start without folders for its web pages, which its jars lack.
	for _, pages := range []string{"hdfs", "datanode"} {
		if err := os.MkdirAll(filepath.Join(conf, "webapps", pages), 0o700); err != nil {
			return nil, err
		}
	}
	for name, text := range contents {
		if err := os.WriteFile(filepath.Join(conf, name), text, 0o600); err != nil {
			return nil, err
		}
	}
	argv := slices.Concat([]string{
		program, "-cp", conf + string(os.PathListSeparator) + jars, "-XX:+UseSerialGC", "-XX:-UsePerfData",
		"-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-Djava.net.preferIPv4Stack=true",
		"-Duser.home=" + s.runPath(p.name), "-Djava.io.tmpdir=" + s.runPath(p.name, "tmp"),
	}, j.flags)
	if j.setup != nil {
		err = j.setup(ctx, s, p, slices.Clip(argv))
	}
	return argv, err
}

func (s *Stack) placeholders(p process) *strings.Replacer {
	pairs := []string{
		"{dir}", s.runPath(p.name), "{port}", strconv.Itoa(s.port(p.offset)),
		"{zookeeper}", strconv.Itoa(s.port(hbaseOffset)), "{kdc}", s.runPath(KDC),
	}
	for i := 1; i < 10; i++ {
		pairs = append(pairs, fmt.Sprintf("{port+%d}", i), strconv.Itoa(s.port(p.offset+i)))
	}
	return strings.NewReplacer(pairs...)
}

func siteXML(properties string, overrides map[string]string, fill *strings.Replacer) []byte {
	values := map[string]string{}
	for line := range strings.Lines(properties) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok && line[0] != '#' {
			values[name] = value
		}
	}
	maps.Copy(values, overrides)
	type property struct {
		Name  string `xml:"name"`
		Value string `xml:"value"`
	}
	var site struct {
		XMLName    xml.Name   `xml:"configuration"`
		Properties []property `xml:"property"`
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		site.Properties = append(site.Properties, property{name, fill.Replace(values[name])})
	}
	text, _ := xml.MarshalIndent(site, "", "  ") // strings always encode
	return text
}

// classPath has Maven fetch the jars of a POM, once for each version of that POM.
func (s *Stack) classPath(ctx context.Context, name, javaProgram string) (string, error) {
	pom, _ := files.ReadFile("pom/" + name + ".xml")
	sum := sha256.Sum256(pom)
	dir := s.path("classpath", fmt.Sprintf("%s-%x", name, sum[:6]))
	result := filepath.Join(dir, "jars")
	if jars, err := os.ReadFile(result); err == nil && allExist(filepath.SplitList(string(jars))) {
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
	cmd := exec.CommandContext(ctx, mvn, "--batch-mode", "--update-snapshots", "-Dmaven.repo.local="+s.path("maven"),
		"org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath",
		"-DincludeScope=runtime", "-Dmdep.outputFile="+result+".part")
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(mvn)+string(os.PathListSeparator)+os.Getenv("PATH")+
		string(os.PathListSeparator)+filepath.Dir(javaProgram))
	if err := s.download(cmd, name+"'s jars", "Downloaded from"); err != nil {
		return "", err
	}
	if err := os.Rename(result+".part", result); err != nil {
		return "", err
	}
	jars, err := os.ReadFile(result)
	return string(jars), err
}

func allExist(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
