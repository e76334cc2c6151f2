package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/gin-gonic/gin"
)

// Listen opens addr. Without a token, it opens nothing but a loopback address.
func Listen(addr, token string) (*net.TCPListener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, err
	}
	if token == "" && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("%s can be reached from other machines: set --token, or use a loopback address such as 127.0.0.1:8080", addr)
	}
	return net.ListenTCP("tcp", resolved)
}

// secureHeaders keeps a browser from running, framing, sniffing or caching an
// answer. The pages that need scripts set a policy of their own.
func secureHeaders(c *gin.Context) {
	h := c.Writer.Header()
	h.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// localHost refuses a Host that is not this machine's loopback, which is what a
// web page sends after pointing its own name at 127.0.0.1.
func localHost(c *gin.Context) {
	host := (&url.URL{Host: c.Request.Host}).Hostname()
	if strings.EqualFold(host, "localhost") {
		return
	}
	if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
		refuse(c, http.StatusForbidden, "without a token only localhost is served, and the Host is %.100q; use localhost, or start the service with --token", host)
	}
}

// sameOrigin refuses what a browser sends on behalf of another site, unless it is one of those trusted.
func sameOrigin(trusted []Origin) gin.HandlerFunc {
	protection := http.NewCrossOriginProtection()
	return func(c *gin.Context) {
		// Reads can be costly too, so every request is checked as a write.
		write := http.Request{Method: http.MethodPost, URL: c.Request.URL, Host: c.Request.Host, Header: c.Request.Header}
		if !named(trusted, c) && protection.Check(&write) != nil {
			refuse(c, http.StatusForbidden, "requests from other web sites are refused; name yours with --cors-origin, or use a client that is not a browser")
		}
	}
}

// requireToken compares digests, so that the time taken tells nothing of the
// token, not even its length.
func requireToken(token string) gin.HandlerFunc {
	want := sha256.Sum256([]byte(token))
	return func(c *gin.Context) {
		scheme, given, _ := strings.Cut(c.GetHeader("Authorization"), " ")
		got := sha256.Sum256([]byte(given))
		if subtle.ConstantTimeCompare(got[:], want[:]) != 1 || !strings.EqualFold(scheme, "Bearer") {
			c.Header("WWW-Authenticate", "Bearer")
			refuse(c, http.StatusUnauthorized, `the token is missing or wrong; send the header "Authorization: Bearer TOKEN"`)
		}
	}
}
