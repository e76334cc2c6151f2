package api

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gin-contrib/cors"
	"github.com/gin-gonic/gin"
)

// An Origin is a web app's scheme, host and port, as a browser sends them.
type Origin string

// UnmarshalText reads an origin as it is written in an address bar.
func (o *Origin) UnmarshalText(text []byte) error {
	defaultPorts := map[string]string{"http": ":80", "https": ":443"}
	u, err := url.Parse(strings.ToLower(string(text)))
	if err != nil || defaultPorts[u.Scheme] == "" || u.Host == "" || strings.Contains(u.Host, "*") ||
		strings.TrimSuffix(u.String(), "/") != u.Scheme+"://"+u.Host {
		return fmt.Errorf("an origin is a scheme and a host, with no path or wildcard, such as https://app.example.com or http://localhost:5173; got %q", text)
	}
	*o = Origin(u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPorts[u.Scheme]))
	return nil
}

// named reports whether the request comes from one of the origins.
func named(origins []Origin, c *gin.Context) bool {
	return slices.Contains(origins, Origin(c.GetHeader("Origin")))
}

// shareWith lets the given web apps call the API from a browser. It leaves all other requests as they are.
func shareWith(origins []Origin) gin.HandlerFunc {
	share := cors.New(cors.Config{
		AllowOriginFunc:     func(string) bool { return true },
		AllowMethods:        []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete},
		AllowHeaders:        []string{"Accept", "Authorization", "Content-Encoding", "Content-Type", "Idempotency-Key", "Last-Event-ID", "Prefer"},
		ExposeHeaders:       []string{"*"},
		AllowPrivateNetwork: true,
		MaxAge:              time.Hour,
	})
	return func(c *gin.Context) {
		if named(origins, c) {
			share(c)
		}
	}
}
