package api

import (
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
)

// waitPreference reads "Prefer: wait=SECONDS". As RFC 7240 has it, only the
// first counts, and a preference that is not understood is ignored.
func waitPreference(c *gin.Context) time.Duration {
	for preference := range strings.SplitSeq(strings.Join(c.Request.Header.Values("Prefer"), ","), ",") {
		preference, _, _ = strings.Cut(preference, ";")
		name, value, _ := strings.Cut(preference, "=")
		if !strings.EqualFold(strings.TrimSpace(name), "wait") {
			continue
		}
		if seconds, err := strconv.ParseFloat(strings.Trim(value, ` "`), 64); err == nil && seconds > 0 {
			return time.Duration(min(seconds, MaxWait.Seconds()) * float64(time.Second))
		}
		break
	}
	return 0
}
