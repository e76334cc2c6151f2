package api

import (
	"context"
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/service"
)

// @ID			importNetwork
// @Summary		Import a network
// @Description	Takes the JSON that a network is fetched as, or just its layers. A network never changes.
// @Tags		networks
// @Security	token
// @Accept		json
// @Param		network	body		model.Document	true	"The network. The example computes AND."
// @Success		201		{object}	model.Document
// @Header		201		{string}	Location	"The network's URL."
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/networks [post]
func (s *Server) importNetwork(c *gin.Context) {
	if body, ok := readJSON(c); ok {
		network, err := s.svc.ImportNetwork(c.Request.Context(), body)
		replyCreated(c, network, err)
	}
}

// @ID			editNetwork
// @Summary		Edit a network's structure
// @Description	Makes the edits in order, all or none, and stores the outcome as a new network.
// @Tags		networks
// @Security	token
// @Accept		json
// @Param		id		path		string			true	"A network's id, or an alias."
// @Param		edits	body		service.Edits	true	"The edits."
// @Success		201		{object}	model.Document
// @Header		201		{string}	Location	"The new network's URL."
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/networks/{id}/edits [post]
func (s *Server) editNetwork(c *gin.Context) {
	var edits service.Edits
	if bind(c, &edits) {
		network, err := s.svc.EditNetwork(c.Request.Context(), c.Param("id"), edits)
		replyCreated(c, network, err)
	}
}

func replyCreated(c *gin.Context, network *model.Document, err error) {
	if err == nil {
		c.Header("Location", "/v1/networks/"+network.ID)
	}
	reply(c, http.StatusCreated, network, err)
}

// @ID			listNetworks
// @Summary		List networks
// @Description	Newest first, without their weights.
// @Tags		networks
// @Security	token
// @Param		limit	query		int		false	"The most items on the page."	minimum(1)	maximum(1000)
// @Param		cursor	query		string	false	"The next of the page before."
// @Success		200		{object}	service.Page[service.NetworkSummary]
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/networks [get]
func (s *Server) listNetworks(c *gin.Context) { sendPage[service.NetworkSummary](c, s.svc.Networks) }

// @ID			getNetwork
// @Summary		Get or export a network
// @Description	As JSON, ONNX, C or Go, each with the encoding of its table inside; or as a diagram.
// @Tags		networks
// @Security	token
// @Produce		json,octet-stream,plain,text/vnd.graphviz,image/svg+xml
// @Param		id			path		string	true	"A network's id, or an alias."
// @Param		format		query		string	false	"The form of the answer."	Enums(json, onnx, c, h, go, dot, svg)
// @Param		prefix		query		string	false	"Names C's function, or Go's package."
// @Param		precision	query		string	false	"For C: int8 does the layers in integers, and integer everything."	Enums(float32, int8, integer)
// @Success		200			{object}	model.Document
// @Failure		default		{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/networks/{id} [get]
func (s *Server) getNetwork(c *gin.Context) { sendNetwork(c, s.svc.ExportNetwork) }

// @ID			getBest
// @Summary		Get or export a job's best network
// @Description	The best so far, in any form that a network has. It has an id once the job has ended.
// @Tags		jobs
// @Security	token
// @Produce		json,octet-stream,plain,text/vnd.graphviz,image/svg+xml
// @Param		id			path		string	true	"A job's id."
// @Param		format		query		string	false	"The form of the answer."	Enums(json, onnx, c, h, go, dot, svg)
// @Param		prefix		query		string	false	"Names C's function, or Go's package."
// @Param		precision	query		string	false	"For C: int8 does the layers in integers, and integer everything."	Enums(float32, int8, integer)
// @Success		200			{object}	model.Document
// @Failure		default		{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id}/best [get]
func (s *Server) getBest(c *gin.Context) { sendNetwork(c, s.svc.ExportBest) }

func sendNetwork(c *gin.Context, render func(ctx context.Context, id string, o export.Options) ([]byte, error)) {
	format, ok := choice(c, "format", "json", "onnx", "c", "h", "go", "dot", "svg")
	if !ok || !only(c, "format", "prefix", "precision") {
		return
	}
	options := export.Options{Format: export.Format(format), Prefix: c.Query("prefix"), Precision: export.Precision(c.Query("precision"))}
	if file, err := render(c.Request.Context(), c.Param("id"), options); check(c, err) {
		send(c, format, file)
	}
}

// @ID			deleteNetwork
// @Summary		Delete a network
// @Description	Answers 409, naming the jobs, while a job holds it as a result or starts from it; likewise while an alias names it.
// @Tags		networks
// @Security	token
// @Param		id	path	string	true	"A network's id, or an alias."
// @Success		204
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/networks/{id} [delete]
func (s *Server) deleteNetwork(c *gin.Context) {
	reply(c, http.StatusNoContent, nil, s.svc.DeleteNetwork(c.Request.Context(), c.Param("id")))
}

// @ID			evaluateNetwork
// @Summary		Score a network
// @Description	Takes the data section of a spec, and scores the network on all its rows: nothing is split off.
// @Description	For a table, the target is the network's own unless one is named.
// @Tags		networks
// @Security	token
// @Accept		json
// @Param		id		path		string			true	"A network's id, or an alias."
// @Param		threshold	query	number	false	"Of two classes, count the positive one as predicted from this probability up."
// @Param		data	body		service.Data	true	"A table, or patterns."
// @Success		200		{object}	service.Evaluation
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/networks/{id}/evaluate [post]
func (s *Server) evaluate(c *gin.Context) {
	var data service.Data
	if threshold, ok := number(c, "threshold"); ok && bind(c, &data) {
		score, err := s.svc.Evaluate(c.Request.Context(), c.Param("id"), data, threshold)
		reply(c, http.StatusOK, score, err)
	}
}
