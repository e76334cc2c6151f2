package api

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/service"
)

// @ID			setAlias
// @Summary		Name a network, or move the name
// @Description	The name then works wherever a network's id does, as in /v1/networks/churn/predict.
// @Description	One request promotes a new network, or rolls back to an old one. A network that an alias names cannot be deleted.
// @Tags		aliases
// @Security	token
// @Accept		json
// @Param		name	path		string				true	"A name of your own."	example(churn)
// @Param		target	body		service.AliasTarget	true	"The network. Put the id of one of yours in the example."
// @Success		200		{object}	service.Alias		"It existed."
// @Success		201		{object}	service.Alias		"It is new."
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/aliases/{name} [put]
func (s *Server) setAlias(c *gin.Context) {
	var target service.AliasTarget
	if !bind(c, &target) {
		return
	}
	alias, created, err := s.svc.SetAlias(c.Request.Context(), c.Param("name"), target)
	status := http.StatusOK
	if created {
		status = http.StatusCreated
	}
	reply(c, status, alias, err)
}

// @ID			listAliases
// @Summary		List aliases
// @Description	By name.
// @Tags		aliases
// @Security	token
// @Param		limit	query		int		false	"The most items on the page."	minimum(1)	maximum(1000)
// @Param		cursor	query		string	false	"The next of the page before."
// @Success		200		{object}	service.Page[service.Alias]
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/aliases [get]
func (s *Server) listAliases(c *gin.Context) { sendPage[service.Alias](c, s.svc.Aliases) }

// @ID			getAlias
// @Summary		Get an alias
// @Description	The network that it means, and those that it meant before.
// @Tags		aliases
// @Security	token
// @Param		name	path		string	true	"An alias."	example(churn)
// @Success		200		{object}	service.Alias
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/aliases/{name} [get]
func (s *Server) getAlias(c *gin.Context) {
	alias, err := s.svc.Alias(c.Request.Context(), c.Param("name"))
	reply(c, http.StatusOK, alias, err)
}

// @ID			deleteAlias
// @Summary		Delete an alias
// @Description	Removes the name and its past. The network stays.
// @Tags		aliases
// @Security	token
// @Param		name	path	string	true	"An alias."	example(churn)
// @Success		204
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/aliases/{name} [delete]
func (s *Server) deleteAlias(c *gin.Context) {
	reply(c, http.StatusNoContent, nil, s.svc.DeleteAlias(c.Request.Context(), c.Param("name")))
}
