package api

import (
	"cmp"
	"net/http"
	"regexp"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/service"
)

var extensions = regexp.MustCompile(`(\.(csv|parquet|xlsx|jsonl|ndjson))?(\.gz)?$`)

// @ID			createDataset
// @Summary		Upload a table
// @Description	The file is the body, or the multipart field "file": CSV, Parquet, xlsx or JSON Lines, which may be gzipped. Separators,
// @Description	decimal marks, dates and the types of columns are worked out. Each warning says what was assumed, and which option changes it.
// @Tags		datasets
// @Security	token
// @Accept		text/csv
// @Param		name		query		string		false	"A name that works in place of the id. By default that of a multipart file."	example(homes)
// @Param		type		query		[]string	false	"COLUMN:TYPE, where TYPE is number, category, date, time or ignored."	collectionFormat(multi)
// @Param		missing		query		[]string	false	"A mark that stands for a missing cell."	collectionFormat(multi)
// @Param		dates		query		string		false	"Whether the day or the month comes first."	Enums(dmy, mdy)
// @Param		header		query		bool		false	"Whether the first row names the columns."
// @Param		charset		query		string		false	"The text encoding. By default that of the Content-Type, or else UTF-8."
// @Param		decimal		query		string		false	"The decimal mark."	Enums(point, comma)
// @Param		separator	query		string		false	"What stands between cells."	Enums(comma, semicolon, tab, bar, space)
// @Param		skip		query		int			false	"How many lines to skip at the top."
// @Param		totals		query		string		false	"What to do with a last row that looks like totals."	Enums(keep, drop)
// @Param		long_rows	query		string		false	"What to do with a row that has too many cells."	Enums(refuse, drop)
// @Param		sheet		query		string		false	"The sheet of a workbook. By default the first that has a table."
// @Param		table		body		string		true	"The file."
// @Success		201			{object}	service.Dataset
// @Header		201			{string}	Location	"The dataset's URL."
// @Failure		default		{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/datasets [post]
func (s *Server) createDataset(c *gin.Context) {
	options, ok := readOptions(c, "name")
	if !ok {
		return
	}
	file, filename, err := openFile(c, &options)
	if !check(c, err) {
		return
	}
	name := cmp.Or(c.Query("name"), extensions.ReplaceAllString(filename, ""))
	created, err := s.svc.CreateDataset(c.Request.Context(), name, file, options)
	if err == nil {
		c.Header("Location", "/v1/datasets/"+created.ID)
	}
	reply(c, http.StatusCreated, created, err)
}

// @ID			listDatasets
// @Summary		List datasets
// @Description	The uploads, newest first, and then the built-in penguins, and, or and xor.
// @Tags		datasets
// @Security	token
// @Param		limit	query		int		false	"The most items on the page."	minimum(1)	maximum(1000)
// @Param		cursor	query		string	false	"The next of the page before."
// @Success		200		{object}	service.Page[service.Dataset]
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/datasets [get]
func (s *Server) listDatasets(c *gin.Context) { sendPage[service.Dataset](c, s.svc.Datasets) }

// @ID			getDataset
// @Summary		Describe a dataset
// @Description	Its rows, its columns with their types, and what the reader assumed.
// @Tags		datasets
// @Security	token
// @Param		id		path		string	true	"A dataset's id or name."	example(penguins)
// @Success		200		{object}	service.Dataset
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/datasets/{id} [get]
func (s *Server) getDataset(c *gin.Context) {
	found, err := s.svc.Dataset(c.Request.Context(), c.Param("id"))
	reply(c, http.StatusOK, found, err)
}

// @ID			deleteDataset
// @Summary		Delete a dataset
// @Description	Answers 409, naming the jobs, while any job uses it. Networks made from it go on working.
// @Tags		datasets
// @Security	token
// @Param		id	path	string	true	"A dataset's id or name."	example(homes)
// @Success		204
// @Failure		default	{object}	Problem	"What is wrong, and how to mend it."
// @Router		/v1/datasets/{id} [delete]
func (s *Server) deleteDataset(c *gin.Context) {
	reply(c, http.StatusNoContent, nil, s.svc.DeleteDataset(c.Request.Context(), c.Param("id")))
}
