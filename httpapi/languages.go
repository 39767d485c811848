package httpapi

import (
	"net/http"

	"codeintel/core/workspace"
)

func languagesRoute() route {
	return route{http.MethodGet, contextPath + "/languages", "The project's languages, commonest first. Starts no server.", nil, []workspace.Language{}, inContext(languages)}
}

func languages(x *exchange, c *workspace.Context) error {
	found, err := c.Languages(x.request.Context())
	if err != nil {
		return err
	}
	return x.reply(found)
}
