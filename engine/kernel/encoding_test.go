package kernel

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// Go's assembler lacks some instructions, so the generator writes their bytes,
// with the instruction as a comment. Another assembler must agree.
func TestEncodedInstructions(t *testing.T) {
	for _, c := range []struct {
		file      string
		assembler []string
		sizes     map[string]int // of the directives, in bytes
	}{
		{"bfloat16_amd64.s", []string{"as"}, map[string]int{"WORD": 2, "LONG": 4}},
		{"neon_arm64.s", []string{"llvm-mc", "-triple=aarch64-linux", "-filetype=obj"}, map[string]int{"WORD": 4}},
	} {
		t.Run(c.file, func(t *testing.T) {
			if _, err := exec.LookPath(c.assembler[0]); err != nil || runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64" {
				t.Skipf("needs %s on linux/amd64", c.assembler[0])
			}
			source, err := os.ReadFile(c.file)
			if err != nil {
				t.Fatal(err)
			}
			var instructions []string
			var encodings [][]byte
			for _, line := range encodedLine.FindAllStringSubmatch(string(source), -1) {
				var encoding []byte
				for _, d := range directive.FindAllStringSubmatch(line[1], -1) {
					x, _ := strconv.ParseUint(d[2], 16, 32)
					encoding = append(encoding, binary.LittleEndian.AppendUint32(nil, uint32(x))[:c.sizes[d[1]]]...)
				}
				instructions, encodings = append(instructions, line[2]), append(encodings, encoding)
			}
			want := assemble(t, c.assembler, instructions)
			for i, encoding := range encodings {
				if !bytes.HasPrefix(want, encoding) {
					t.Fatalf("%s is % x, want % x", instructions[i], encoding, want[:min(len(want), len(encoding))])
				}
				want = want[len(encoding):]
			}
			if len(encodings) == 0 || len(want) > 0 {
				t.Errorf("%d instructions leave %d bytes over", len(encodings), len(want))
			}
		})
	}
}

var (
	encodedLine = regexp.MustCompile(`(?m)^\t((?:WORD|LONG) .*)// (.*)$`)
	directive   = regexp.MustCompile(`(WORD|LONG) +\$0x(\w+)`)
)

func assemble(t *testing.T, assembler, instructions []string) []byte {
	object := filepath.Join(t.TempDir(), "instructions.o")
	cmd := exec.CommandContext(t.Context(), assembler[0], append(assembler[1:], "-o", object)...)
	cmd.Stdin = strings.NewReader(strings.Join(instructions, "\n") + "\n")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	file, err := elf.Open(object)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	code, err := file.Section(".text").Data()
	if err != nil {
		t.Fatal(err)
	}
	return code
}
