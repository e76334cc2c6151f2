package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestDocsCommandLineAndPython runs the blocks of one page that are no plain shell, on the files that its first block makes.
func TestDocsCommandLineAndPython(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	page, folder := string(readFile(t, "../docs/decisions.md")), t.TempDir()
	block := func(language string) string {
		return regexp.MustCompile("(?ms)^```" + language + "\n(.*?)^```\n").FindStringSubmatch(page)[1]
	}
	run := func(t *testing.T, want string, args ...string) {
		command := exec.Command(args[0], args[1:]...)
		command.Dir = folder
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Fatalf("%v: %s", err, output)
		}
	}
	s := start(t, filepath.Join(t.TempDir(), "netbreed.db"), 2) // which builds the binary
	commands := strings.ReplaceAll(block("console"), "$ netbreed", binary)
	run(t, "c2-1000,", "bash", "-ec", block("sh")+commands+"tail -1 scored.csv")

	t.Run("python", func(t *testing.T) {
		python := cmp.Or(os.Getenv("NETBREED_TEST_PYTHON"), "python3")
		if exec.Command(python, "-c", "import pandas").Run() != nil {
			t.Skip("pandas is not installed")
		}
		run(t, "c2-", python, "-c", strings.ReplaceAll(block("python"), "http://localhost:8080", s.url))
	})
}
