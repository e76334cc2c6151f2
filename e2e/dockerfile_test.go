package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The Dockerfile's build command runs here in a plain shell. Docker passes it a build argument as a variable.
func TestDockerBuildPassesTheVersion(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	step := regexp.MustCompile(`(?m)^ARG VERSION\b.*\nRUN (.*go build .*)$`).FindSubmatch(readFile(t, "../Dockerfile"))
	if step == nil {
		t.Fatal("the Dockerfile has no go build after ARG VERSION")
	}
	program := filepath.Join(t.TempDir(), "netbreed")
	// With -trimpath, every package would be compiled again.
	line := strings.NewReplacer("-trimpath", "-buildvcs=false", "/out/netbreed", `"$PROGRAM"`).Replace(string(step[1]))
	command := exec.Command("sh", "-c", line)
	command.Dir, command.Env = "..", append(os.Environ(), "VERSION=v1.2.3", "PROGRAM="+program)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if output, err := exec.Command(program, "--version").Output(); string(output) != "netbreed v1.2.3\n" {
		t.Errorf("--version gives %q, %v", output, err)
	}
}
