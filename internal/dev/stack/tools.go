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
	title   string
	program string
	// version must occur in what the program prints for versionFlag.
	versionFlag, version string
	conda                string // its conda-forge package, if there is one
	onlyConda            bool   // a copy on PATH will not do
	apt, dnf, brew       string // the install lines for systems without micromamba
}

// find looks on PATH, and where systems put programs that a user's PATH lacks.
func (t tool) find(ctx context.Context) (string, bool) {
	if t.onlyConda {
		return "", false
	}
	candidates := []string{t.program, "/usr/sbin/" + t.program, "/usr/libexec/" + t.program}
	for _, pattern := range []string{
		filepath.Join(os.Getenv("JAVA_HOME"), "bin"), "/usr/lib/jvm/*/bin", "/Library/Java/JavaVirtualMachines/*/Contents/Home/bin",
	} {
		found, _ := filepath.Glob(filepath.Join(pattern, t.program))
		candidates = append(candidates, found...)
	}
	for _, c := range candidates {
		if path, err := exec.LookPath(c); err == nil {
			out, _ := exec.CommandContext(ctx, path, t.versionFlag).CombinedOutput()
			if bytes.Contains(out, []byte(t.version)) {
				return path, true
			}
		}
	}
	return "", false
}

// need returns the path of t, and installs it into the cache if it must and can.
func (s *Stack) need(ctx context.Context, t tool) (string, error) {
	prefix := s.path("tools", strings.ReplaceAll(t.conda, "=", "-"))
	installed, done := filepath.Join(prefix, "bin", t.program), filepath.Join(prefix, "complete")
	if _, err := os.Stat(done); err == nil {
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
	if err := os.RemoveAll(prefix); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, mamba, "create", "--yes", "--no-rc", "--root-prefix", s.path("mamba"),
		"--prefix", prefix, "--override-channels", "--channel", "conda-forge", t.conda)
	// micromamba lists its environments and keeps locks in the home folder.
	cmd.Env = append(os.Environ(), "HOME="+s.path("mamba"), "XDG_CACHE_HOME="+s.path("mamba"))
	if err := s.download(cmd, t.title, "Linking "); err != nil {
		return "", err
	}
	return installed, os.WriteFile(done, nil, 0o600)
}

func (t tool) installLine() string {
	if runtime.GOOS == "darwin" {
		return t.brew
	}
	if _, err := exec.LookPath("dnf"); err == nil {
		return t.dnf
	}
	return t.apt
}

// download runs cmd, and reports now and then how many of its output lines held marker.
func (s *Stack) download(cmd *exec.Cmd, title, marker string) error {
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
	for files, last := 0, time.Now(); lines.Scan(); {
		if strings.Contains(lines.Text(), marker) {
			files++
		}
		if time.Since(last) > 5*time.Second {
			last = time.Now()
			s.say(fmt.Sprintf("%s: %d files so far", title, files))
		}
	}
	_, _ = io.Copy(&out, pipe) // a line too long for the scanner must not block the program
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("downloading %s: %w\n%s", title, err, lastLines(out.Bytes()))
	}
	return nil
}
