package httpapi

import (
	"net/http"

	"codeintel/core/session"
)

func languagesRoute() route {
	return route{
		http.MethodGet, contextPath + "/languages",
		"The project's languages, commonest first. Starts no server.",
		nil, []session.Language{}, inContext(languages),
	}
}

func languages(x *exchange, c *session.Context) error {
	found, err := c.Languages(x.request.Context())
	if err != nil {
		return err
	}
	return x.reply(found)
}
