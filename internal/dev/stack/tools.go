package stack

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A tool is a program that the stack runs.
type tool struct {
	title   string // its name in messages
	program string

	// A copy will do if what it prints for versionFlag holds version.
	versionFlag string
	version     string

	conda     string // its conda-forge package, if there is one
	onlyConda bool   // a copy on PATH will not do

	apt, dnf, brew string // the install lines for systems without micromamba
}

// find looks for a copy of the right version that the system already has.
func (t tool) find(ctx context.Context) (string, bool) {
	if t.onlyConda {
		return "", false
	}
	for _, candidate := range t.candidates() {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		out, _ := exec.CommandContext(ctx, path, t.versionFlag).CombinedOutput()
		if bytes.Contains(out, []byte(t.version)) {
			return path, true
		}
	}
	return "", false
}

// candidates lists the copy on PATH, and then the places for programs that a user's PATH lacks.
func (t tool) candidates() []string {
	paths := []string{t.program, "/usr/sbin/" + t.program, "/usr/libexec/" + t.program}

	javaDirs := []string{
		filepath.Join(os.Getenv("JAVA_HOME"), "bin"),
		"/usr/lib/jvm/*/bin",
		"/Library/Java/JavaVirtualMachines/*/Contents/Home/bin",
	}
	for _, pattern := range javaDirs {
		found, _ := filepath.Glob(filepath.Join(pattern, t.program))
		paths = append(paths, found...)
	}
	return paths
}

// need returns the path of t, and installs it into the cache if it must and can.
func (s *Stack) need(ctx context.Context, t tool) (string, error) {
	prefix := s.path("tools", strings.ReplaceAll(t.conda, "=", "-"))
	installed := filepath.Join(prefix, "bin", t.program)
	completeFile := filepath.Join(prefix, "complete") // absent after an interrupted install
	if exists(completeFile) {
		return installed, nil
	}
	if path, ok := t.find(ctx); ok {
		return path, nil
	}

	mamba, err := exec.LookPath("micromamba")
	if err != nil && t.onlyConda {
		return "", fmt.Errorf("%s comes from conda-forge: install micromamba", t.title)
	}
	if err != nil || t.conda == "" {
		return "", fmt.Errorf("%s is not installed. Run: %s", t.title, t.installLine())
	}

	if err := s.install(ctx, mamba, t, prefix); err != nil {
		return "", err
	}
	return installed, os.WriteFile(completeFile, nil, 0o600)
}

// install has micromamba put t's package into the folder prefix, in place of whatever is there.
func (s *Stack) install(ctx context.Context, mamba string, t tool, prefix string) error {
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}

	root := s.path("mamba")
	cmd := exec.CommandContext(ctx, mamba, "create", "--yes", "--no-rc",
		"--root-prefix", root,
		"--prefix", prefix,
		"--override-channels", "--channel", "conda-forge",
		t.conda,
	)
	// micromamba lists its environments and keeps locks in the home folder.
	cmd.Env = append(os.Environ(), "HOME="+root, "XDG_CACHE_HOME="+root)
	return s.download(cmd, t.title, "Linking ")
}

func (t tool) installLine() string {
	switch {
	case runtime.GOOS == "darwin":
		return t.brew
	case onPath("dnf"):
		return t.dnf
	default:
		return t.apt
	}
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// download runs cmd, and reports now and then how many files it has fetched.
// It counts a file for each line of output that holds fileMarker.
func (s *Stack) download(cmd *exec.Cmd, title, fileMarker string) error {
	const reportInterval = 5 * time.Second

	s.say("downloading " + title + ", once, into " + s.dir)
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return err
	}

	var out bytes.Buffer
	lines := bufio.NewScanner(io.TeeReader(pipe, &out))
	fetched := 0
	lastReport := time.Now()
	for lines.Scan() {
		if strings.Contains(lines.Text(), fileMarker) {
			fetched++
		}
		if time.Since(lastReport) > reportInterval {
			lastReport = time.Now()
			s.say(fmt.Sprintf("%s: %d files so far", title, fetched))
		}
	}
	_, _ = io.Copy(&out, pipe) // a line too long for the scanner must not block the program

	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("downloading %s: %w\n%s", title, err, lastLines(out.Bytes()))
	}
	return nil
}
