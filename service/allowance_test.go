package service

import (
	"io"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
)

func TestFilesShareTheMemoryForReading(t *testing.T) {
	t.Parallel()
	s := open(t, Config{Memory: 4 << 20})
	csv := func(megabytes int) string { return "a,b\n" + strings.Repeat("1,2\n3,4\n", megabytes<<16) } // as a table
	upload := func(file io.Reader) error {
		_, err := s.CreateDataset(t.Context(), "", file, dataset.ReadOptions{})
		return err
	}
	refusedAs(t, upload(strings.NewReader(csv(5))), TooLarge, "4 MB of memory")

	slow, sender := io.Pipe()
	done := make(chan error)
	go func() { done <- upload(slow) }()
	_, err := io.WriteString(sender, csv(3))
	noError(t, err)
	refusedAs(t, upload(strings.NewReader(csv(3))), Busy, "again")
	noError(t, sender.Close())
	noError(t, <-done)
	noError(t, upload(strings.NewReader(csv(3))))
}
