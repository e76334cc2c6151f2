package api

import (
	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/internal/memory"
)

const loadsKey = "loads" // the memory.Reservation for what a request loads, in its gin.Context

// reserveLoads holds the memory of the tables and networks that a request loads, until it has been answered.
func (s *Server) reserveLoads(c *gin.Context) {
	loads := s.svc.NewReservation()
	defer loads.Free()
	c.Set(loadsKey, loads)
	c.Request = c.Request.WithContext(memory.NewContext(c.Request.Context(), loads))
	c.Next()
}

// reserveCopy goes before a handler that writes out a whole network.
func (s *Server) reserveCopy(c *gin.Context) {
	check(c, s.svc.ReserveCopy(c.Request.Context(), c.Param("id")))
}

// freeMemory gives back what a request holds, before it waits for a job that may need it.
func freeMemory(c *gin.Context) {
	for _, value := range c.Keys {
		if reservation, ok := value.(*memory.Reservation); ok {
			reservation.Free()
		}
	}
}
