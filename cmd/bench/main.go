// Command bench measures Netbreed's accuracy and speed.
package main

import (
	"strings"

	"github.com/alecthomas/kong"
)

func main() {
	var cli struct {
		URL   string `default:"http://127.0.0.1:8080" help:"The service whose accuracy to measure."`
		Token string `env:"NETBREED_TOKEN" help:"Its bearer token, if it has one."`

		Accuracy accuracy `cmd:"" help:"Breed networks for a folder of tables, and compare their test errors with peers'."`
		Speed    speed    `cmd:"" help:"Start a binary and time it. Needs Linux, two cores, and a checkout to run in."`
	}
	command := kong.Parse(&cli, kong.Description("Measures Netbreed's accuracy and speed."), kong.Vars{"names": strings.Join(names(), ", ")})
	command.FatalIfErrorf(command.Run(&client{url: strings.TrimRight(cli.URL, "/"), token: cli.Token}))
}
