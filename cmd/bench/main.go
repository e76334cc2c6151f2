// Command bench measures a running Netbreed through its HTTP API.
package main

import (
	"strings"

	"github.com/alecthomas/kong"
)

func main() {
	var cli struct {
		URL   string `default:"http://127.0.0.1:8080" help:"The service to measure."`
		Token string `env:"NETBREED_TOKEN" help:"Its bearer token, if it has one."`

		Accuracy accuracy `cmd:"" help:"Breed networks for a folder of tables, and compare their test errors with peers'."`
	}
	command := kong.Parse(&cli, kong.Description("Measures a running Netbreed through its HTTP API."))
	command.FatalIfErrorf(command.Run(&client{url: strings.TrimRight(cli.URL, "/"), token: cli.Token}))
}
