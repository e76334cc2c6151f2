package api

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/service"
)

// @ID			getScore
// @Summary		Score a network on a job's held-out rows
// @Description	On its test rows; without any, on its validation rows; or else on its training rows. It shows what another threshold would do.
// @Tags		jobs
// @Security	token
// @Param		id			path		string	true	"A job's id."
// @Param		network		query		string	false	"A network to score in place of the best, such as one of the front."
// @Param		threshold	query		number	false	"Of two classes, answer the positive one from this probability up."
// @Success		200			{object}	model.Score
// @Failure		default		{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/jobs/{id}/score [get]
func (s *Server) getScore(c *gin.Context) {
	if variant, ok := readVariant(c); ok && only(c, "network", "threshold") {
		score, err := s.svc.Score(c.Request.Context(), c.Param("id"), variant)
		reply(c, http.StatusOK, score, err)
	}
}

func readVariant(c *gin.Context) (service.Variant, bool) {
	threshold, ok := number(c, "threshold")
	return service.Variant{Network: c.Query("network"), Threshold: threshold}, ok
}
