package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"github.com/netbreed/netbreed/api"
	"github.com/netbreed/netbreed/engine/dataset"
)

// commands are what the binary does besides serving. They take no settings from the environment.
type commands struct {
	Train   trainCommand   `cmd:"" help:"Train a network on a table, and write it to files."`
	Predict predictCommand `cmd:"" help:"Predict for each row of a table, as CSV on standard output."`
}

func isCommand(args []string) bool {
	return len(args) > 0 && (args[0] == "train" || args[0] == "predict")
}

// A console is where a command reads and writes.
type console struct {
	in       io.Reader
	out, err io.Writer
}

func (c console) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(c.err, "warning:", warning)
	}
}

// runCommand runs the command that args name.
func runCommand(ctx context.Context, args []string, c console) error {
	parsed, err := kong.Must(new(commands), kong.Name("netbreed"), kong.Writers(c.out, c.err), kong.BindFor(ctx), kong.Bind(c)).Parse(args)
	if err != nil {
		return err
	}
	if err = parsed.Run(); err != nil && ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}

// readFlags are the options of an upload.
type readFlags struct {
	Missing   []string `sep:"none" placeholder:"MARK" help:"A mark that stands for a missing cell. Repeats."`
	Dates     string   `help:"Whether the day or the month comes first: dmy or mdy."`
	Decimal   string   `help:"The decimal mark: point or comma."`
	Header    *bool    `negatable:"" help:"Whether the first row names the columns."`
	Separator string   `help:"What stands between cells: comma, semicolon, tab, bar or space."`
	Skip      *int     `placeholder:"LINES" help:"How many lines to skip at the top."`
	Totals    string   `help:"What to do with a last row that looks like totals: keep or drop."`
	LongRows  string   `help:"What to do with a row that has too many cells: refuse or drop."`
	Sheet     string   `help:"The sheet of a workbook."`
	Charset   string   `help:"The text encoding, if it is not UTF-8."`
}

func (f *readFlags) options() dataset.ReadOptions {
	return dataset.ReadOptions{
		Missing: f.Missing, Dates: f.Dates, Decimal: f.Decimal, Header: f.Header, Separator: f.Separator,
		Skip: f.Skip, Totals: f.Totals, LongRows: f.LongRows, Sheet: f.Sheet, Charset: f.Charset,
	}
}

// readTable hands read the file at path, unpacked. The path - is standard input.
func (c console) readTable(path string, read func(io.Reader) error) error {
	file := c.in
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			return err
		}
		defer opened.Close()
		file = opened
	}
	file, err := api.Inflate(file, dataset.MaxBytes)
	if err != nil {
		return err
	}
	return read(file)
}
