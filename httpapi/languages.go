package httpapi

import (
	"net/http"

	"codeintel/core/session"
)

func languagesRoute() route {
	return route{
		http.MethodGet, contextPath + "/languages",
		"The project's languages, commonest first. Verifies their tools' files, and starts no server.",
		nil, []session.Language{}, inContext(languages),
	}
}

func languages(x *exchange, c *session.Context) error {
	found, err := c.Languages(x.request.Context())
	if err != nil {
		return err
	}
	for i := range found {
		c.Host.Tools.VerifyLanguage(&found[i].LanguageStatus)
	}
	return x.reply(found)
}
