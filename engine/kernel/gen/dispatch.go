package main

import (
	"bytes"
	"go/format"
	"text/template"
)

// Calls are direct, not through function values, so that arguments can stay on the stack.
var dispatchTemplate = template.Must(template.New("").Parse(`//go:build {{.Constraint}}

package kernel
{{range $k := .Kernels}}
func (p *{{$k.Type}}) run(s *Set) {
	{{- range $.Sets}}
	if s.isa == {{.Constant}} {
		{{$k.Type}}{{.Name}}(p)
		return
	}
	{{- end}}
	p.portable()
}
{{range $.Sets}}
//go:noescape
func {{$k.Type}}{{.Name}}(p *{{$k.Type}})
{{end}}{{end}}`))

// dispatch writes each kernel's run method, for the builds that have the given sets.
func dispatch(constraint string, sets ...isa) []byte {
	text := bytes.NewBufferString(generated)
	check(dispatchTemplate.Execute(text, map[string]any{"Constraint": constraint, "Kernels": kernels, "Sets": sets}))
	formatted, err := format.Source(text.Bytes())
	check(err)
	return formatted
}
