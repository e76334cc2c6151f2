package api

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/service"
)

// @ID			predict
// @Summary		Predict
// @Description	Inputs are answered with outputs. Rows, such as `{"rows":[{"island":"Dream","body_mass_g":3800}]}`, or a text/csv body,
// @Description	are answered with predictions. Columns match by name; extra ones are ignored, and a missing one is an error.
// @Description	A CSV body takes the options of an upload. "Accept: text/csv" answers CSV.
// @Tags		networks
// @Security	token
// @Accept		json,text/csv
// @Produce		json,text/csv
// @Param		id			path		string				true	"A network's id."
// @Param		question	body		service.Question	true	"Inputs or rows."
// @Success		200			{object}	Answer
// @Failure		default		{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/networks/{id}/predict [post]
func (s *Server) predict(c *gin.Context) {
	ask := s.askInJSON
	switch strings.ToLower(c.ContentType()) {
	case "text/csv", "multipart/form-data":
		ask = s.askInCSV
	}
	answer, ok := ask(c)
	if !ok {
		return
	}
	if strings.Contains(c.GetHeader("Accept"), "text/csv") && c.NegotiateFormat(gin.MIMEJSON, "text/csv") == "text/csv" {
		writeCSVAnswer(c, answer)
	} else {
		writeJSONAnswer(c, answer)
	}
}

func (s *Server) askInJSON(c *gin.Context) (*service.Answer, bool) {
	body, ok := readJSON(c)
	if !ok {
		return nil, false
	}
	var question service.Question
	if err := service.Decode(body, &question); err != nil {
		if start := bytes.TrimLeft(body, "\uFEFF \t\r\n"); len(start) > 0 && start[0] != '{' && start[0] != '[' {
			err = problemf(http.StatusUnsupportedMediaType, `the body is not JSON; if it is CSV, send the header "Content-Type: text/csv"`)
		}
		return nil, check(c, err)
	}
	answer, err := s.svc.Predict(c.Request.Context(), c.Param("id"), question)
	return answer, check(c, err)
}

func (s *Server) askInCSV(c *gin.Context) (*service.Answer, bool) {
	options, ok := readOptions(c)
	if !ok {
		return nil, false
	}
	file, _, err := openCSV(c, &options)
	if !check(c, err) {
		return nil, false
	}
	answer, err := s.svc.PredictCSV(c.Request.Context(), c.Param("id"), file, options)
	return answer, check(c, err)
}
