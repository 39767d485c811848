package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestWhichFilesHoldCredentials(t *testing.T) {
	for want, names := range map[Kind]string{
		Dotenv: `.env .ENV .env.local a/.env.production .env.bak .env~ prod.env app.env.local .envrc .flaskenv .dev.vars
			.envs/.production/.django app.env.uat prod.env.2024-01-31 cypress.env.json`,
		Settings: `.npmrc .pypirc terraform.tfstate terraform.tfstate.1700000000.backup prod.auto.tfvars .aws/credentials
			.kube/config .docker/config.json .streamlit/secrets.toml config/secrets.yml client_secret_12.json
			service-account.json secrets/db.yaml credentials.json.old auth.json secrets/prod/db.yaml credentials/aws.json
			client_secret(1).json deploy_accessKeys.csv api_keys.yaml .npmrc_old`,
		Opaque: `.netrc .pgpass .git-credentials .htpasswd id_ecdsa deploy_rsa tls/server.key a.p12 secrets/db_password
			secrets/token.txt .vault-token`,
		None: `.env.example .env.local.sample example.env .env.dist secrets.template.yaml env.py .env.d.ts secrets.py
			credentials.go secrets/store.rs secrets/README.md id_rsa.pub config config.json package.json key.ts
			secretary.json serviceaccount.yaml locales/auth.json environment.yml main.tf vite.env.d.ts
			app.env.example secrets/prod/load.py credentials/aws.go`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := KindOf(name); got != want {
				t.Errorf("%s is of kind %d, want %d", name, got, want)
			}
		}
	}
}

func TestAPrivateKeyIsKnownByItsBody(t *testing.T) {
	const armour = "-----BEGIN PRIVATE KEY-----"
	for content, want := range map[string]bool{
		armour + "\r\nbWFkZSB1cCBtYWRlIHVw\r\n":                   true,
		`{"private_key": "` + armour + `\nbWFkZSB1cCBtYWRlIHVw"}`: true,
		"The file starts with " + armour + " and goes on.":        false,
	} {
		if InData("notes.txt", content) != want {
			t.Errorf("%q: want %v", content, want)
		}
	}
}

func TestAKubernetesSecretIsKnownByItsKind(t *testing.T) {
	const manifest = "apiVersion: v1\r\nkind: Secret\r\nstringData:\r\n  password: made-up\r\n"
	for _, c := range []struct {
		name, content string
		want          Kind
	}{
		{"k8s/db.yaml", manifest, Settings},
		{"k8s/all.yml", "kind: List\nitems:\n- kind: Secret\n  data: {a: bWFkZQ==}\n", Settings},
		{"k8s/db.json", `{"kind": "Secret", "data": {"a": "bWFkZQ=="}}`, Settings},
		{"k8s/db.example.yaml", manifest, None},
		{"k8s/README.md", manifest, None},
		{"k8s/store.yaml", "kind: SecretStore\ndata: {}\n", None},
		{"k8s/gateway.yaml", "kind: Gateway\nrefs:\n- kind: Secret\n  name: tls\n", None},
	} {
		if got := KindOfFile(c.name, func() string { return c.content }); got != c.want {
			t.Errorf("%s is of kind %d, want %d", c.name, got, c.want)
		}
	}
}

func TestALineKeepsItsNameAndLosesItsValue(t *testing.T) {
	for line, want := range map[string]string{
		"TOKEN=made-up":                  "TOKEN=***",
		"\ufeffexport TOKEN = 'made up'": "\ufeffexport TOKEN = ***",
		"# TOKEN=made-up":                "# TOKEN=***",
		"# it was made-up":               "# ***",
		`  "token": "made-up", "a": 1`:   `  "token": ***`,
		"  - token: made-up":             "  - token: ***",
		"  - user:made-up":               "  - ***",
		"bWFkZSB1cA==":                   "***",
		"bWFkZSB1cDE=":                   "***",
		"//host/:_authToken=made-up":     "***",
		"TOKEN=":                         "TOKEN=",
		`"db": {`:                        `"db": {`,
		"[default]":                      "[default]",
	} {
		if got := Settings.Line(line); got != want {
			t.Errorf("%q became %q, want %q", line, got, want)
		}
	}
	if got := Opaque.Text("made=up\r\n\nb: c\rd"); got != "***\r\n\n***\r***" {
		t.Errorf("got %q", got)
	}
	const diff = "--- a/.env\n+++ b/.env\n@@ -1,2 +1,2 @@\n-A=%\n+B=%\n C=%\n\\ No newline at end of file\n"
	if got := Dotenv.Diff(strings.ReplaceAll(diff, "%", "made-up")); got != strings.ReplaceAll(diff, "%", "***") {
		t.Errorf("got %s", got)
	}
	if got := Settings.Remarks("token: *madeup")("no alias madeup for token"); got != "no alias *** for token" {
		t.Errorf("got %q", got)
	}
}

func texts(values []Value) (list []string) {
	for _, value := range values {
		list = append(list, value.Text)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

func TestWhichVariablesAreSecret(t *testing.T) {
	for name := range strings.FieldsSeq(`SHOP_API_KEY GITHUB_TOKEN PGPASSWORD MYSQL_PWD DB_PASS AWS_SECRET_ACCESS_KEY
		npm_config__authToken SENTRY_DSN GH_PAT apiKey`) {
		if len(OfVariable(name, "made-up")) != 1 {
			t.Errorf("%s is not secret", name)
		}
	}
	for entry := range strings.FieldsSeq(`PWD=/home/a OLDPWD=/home/a PATH=/usr/bin SSH_AUTH_SOCK=/run/a MAX_TOKENS=4096
		GIT_AUTHOR_NAME=somebody TOKENIZERS_PARALLELISM=maybe USE_AUTH=true KEYBOARD=dvorak URL=http://host:80/a@b`) {
		if name, value, _ := strings.Cut(entry, "="); len(OfVariable(name, value)) > 0 {
			t.Errorf("%s is secret", entry)
		}
	}
	got := texts(OfVariable("DB", "pg://app:made%2Fup@db/app"))
	if !slices.Equal(got, []string{"made%2Fup", "made/up"}) {
		t.Errorf("got %q", got)
	}
}

func TestValuesAreReadAsLoadersDo(t *testing.T) {
	got := texts(ValuesIn(".env", "\ufeffA=made-up-1\r\nexport B='made up 2' # c\nC=\"made\nup\\t3\"\nD=made-up-4 # c\n"+
		"PIN_CODE=a1b2\nPORT=8000\nMODE=production\nEMPTY=\nE=made-up-5"))
	want := []string{
		"a1b2", "made\nup\t3", "made\nup\\t3", "made up 2", "made-up-1", "made-up-4", "made-up-4 # c", "made-up-5",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	got = texts(ValuesIn("a.tfstate", `{"db": {"host": "db.internal", "password": "made-up"}}`))
	if !slices.Equal(got, []string{"made-up"}) {
		t.Errorf("got %q", got)
	}
}

func TestAProgramMayLoadASecretFromAnyKindOfFile(t *testing.T) {
	for name, content := range map[string]string{
		"credentials.json":    `{"port": 5432, "tls": true, "password": "made-up-1"}`,
		"a.tfvars":            `db = { port = 5432, password = "made-up-1" }`,
		"secrets.toml":        `shop = "made-up-1"`,
		"secrets (1).toml":    `shop = "made-up-1"`,
		"credentials.yml":     "db:\n  password: >-\n    made-up-1\n  host: db.internal\n",
		".env":                `SERVICES='{"db": {"password": "made-up-1"}}'`,
		".m2/settings.xml":    "<server><password>made-up-1</password></server>",
		"wp-config.php":       "<?php define( 'DB_PASSWORD', 'made-up-1' );",
		"secrets/db_password": "made-up-1\r\n",
		".netrc":              "machine db.internal login app password made-up-1\n",
		".pgpass":             "db.internal:5432:*:app:made-up-1\n",
		".git-credentials":    "https://app:made-up-1@git.internal\n",
	} {
		if got := texts(ValuesIn(name, content)); !slices.Contains(got, "made-up-1") || slices.Contains(got, "db.internal") {
			t.Errorf("%s holds %q", name, got)
		}
	}
	if got := ValuesIn("ca.pem", "-----BEGIN CERTIFICATE-----\nbWFkZSB1cCBtYWRlIHVw\n"); len(got) > 0 {
		t.Errorf("a certificate holds %q", got)
	}
}

func TestARemarkLosesTheValuesOfEveryLineThatItIsAbout(t *testing.T) {
	got := Settings.Remarks("code: 'a1b-c2d-e3f'\nword: madeup\n")("code is a1b-c2d-e3f, and word is madeup")
	if got != "code is ***, and word is ***" {
		t.Errorf("got %q", got)
	}
}
