// Package secret is the one rule for which files and variables hold credentials, and for how
// such a file is quoted: its lines are named and its values hidden. It reads no file.
package secret

import (
	"path"
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

// Kind is how a file holds credentials.
type Kind int

// The kinds.
const (
	None     Kind = iota
	Dotenv        // variables for a program's environment
	Settings      // names with values; the names may be shown
	Opaque        // keys, tokens and passwords, of which no part may be shown
)

// A pattern is for a lower-case name or for a folder and a name. The root's folder is ".".
var patterns = []struct {
	kind  Kind
	globs []string
}{
	{Dotenv, strings.Fields(`.env .env.* .env-* .env_* *.env .envrc .envrc.* .flaskenv .dev.vars .dev.vars.*
		.renviron .secrets .secrets.local .envs/* .env.d/*
		env.local env.dev env.development env.prod env.production env.staging`)},
	{Settings, strings.Fields(`.npmrc .yarnrc .yarnrc.yml .pypirc .my.cnf .pg_service.conf .s3cfg .boto .dockercfg
		.dockerconfigjson .docker/config.json .composer/auth.json .m2/settings.xml .bundle/config .kube/config
		kubeconfig kubeconfig.yaml kubeconfig.yml *.kubeconfig rclone.conf .sentryclirc .databrickscfg .terraformrc
		.credentials credentials local.settings.json key.properties keystore.properties wp-config.php
		*.tfstate *.tfvars *.tfvars.json *.tfrc.json *.publishsettings *.ovpn terraform.rc *.jwk
		./auth.json ./token.json gh/hosts.yml sftp-config.json .vscode/sftp.json .ftpconfig
		*.postman_environment.json`)},
	{Opaque, strings.Fields(`.netrc _netrc .authinfo .pgpass pgpass.conf .git-credentials .htpasswd htpasswd *.htpasswd
		.htdigest .vault-token .vault_pass* .vault-pass* .erlang.cookie .token .secret *.secret
		id_rsa id_dsa id_ecdsa id_ed25519 *_rsa *_dsa *_ecdsa *_ed25519 id_*_sk ssh_host_*_key
		*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.keytab *.kdbx
		token.txt password.txt passwords.txt api_key.txt api-key.txt apikey.txt .api_key .apikey`)},
}

var (
	// Data with such a name holds credentials. Code with it handles them.
	dataExtensions = strings.Fields(".json .yaml .yml .toml .ini .cfg .conf .properties .xml .txt .csv")
	dataName       = lazy.MustCompile(
		`(^|[._-])(secrets?|credentials|(service[_-]?account|api|access)[_-]?keys?|adminsdk)([._-]|$)|` +
			`^service[_-]?account.*\.json$`)
	vault = lazy.MustCompile(`(^|/)\.?secrets/|(^|/)\.?credentials/$`)
	// A module such as .env.d.ts declares variables, and a page such as .env.md describes them.
	codeExtensions = strings.Fields(".ts .mts .cts .js .mjs .cjs .py .go .rs .rb .md .tsx .jsx .java")
	template       = lazy.MustCompile(`(^|[._-])(example|sample|template|tmpl|tpl|dist|schema)([._-]|$)`)
	backup         = lazy.MustCompile(`(~|[._-](bak|backup|old|orig|save)|\.[0-9][0-9_-]*)+$`)
	// What a browser or a file manager adds to the name of a second copy.
	copyMark = lazy.MustCompile(`( -)? copy( [0-9]+)?| ?\([0-9]+\)`)
)

// KindOf judges a file, present or not, by its root-relative path. A template, such as
// .env.example, holds no credentials, and a backup holds what its original did.
func KindOf(name string) Kind {
	dir, base := path.Split(strings.ToLower(name))
	if slices.Contains(codeExtensions, path.Ext(base)) {
		return None
	}
	if strings.ContainsAny(base, " (") {
		base = copyMark.ReplaceAllString(base, "")
	}
	base = backup.ReplaceAllString(base, "")
	folder, extension := path.Base(dir), path.Ext(base)
	kind := kindByPattern(folder, base)
	isData := slices.Contains(dataExtensions, extension)
	inVault := (isData || extension == "") && vault.MatchString(dir)
	switch {
	case kind != None:
	case strings.Contains(base, ".env."), strings.Contains("/"+dir, "/.envs/") && extension == base:
		kind = Dotenv
	case inVault && extension == "", (inVault || isData && dataName.MatchString(base)) && extension == ".txt":
		kind = Opaque
	case isData && (inVault || dataName.MatchString(base)):
		kind = Settings
	}
	if kind != None && template.MatchString(base) {
		return None
	}
	return kind
}

func kindByPattern(folder, base string) Kind {
	inFolder := folder + "/" + base
	for _, group := range patterns {
		for _, glob := range group.globs {
			name := base
			if strings.Contains(glob, "/") {
				name = inFolder
			}
			if matches(glob, name) {
				return group.kind
			}
		}
	}
	return None
}

// matches is path.Match for a pattern with at most one star, and cheap enough for every file of a project.
func matches(glob, name string) bool {
	prefix, suffix, starred := strings.Cut(glob, "*")
	if !starred {
		return name == glob
	}
	rest, found := strings.CutPrefix(name, prefix)
	return found && strings.HasSuffix(rest, suffix)
}

// InFile reports whether a file of this root-relative path holds credentials.
func InFile(name string) bool { return KindOf(name) != None }

// privateKey is the armour of a key and the start of its body, on lines of their own or within a string.
var privateKey = lazy.MustCompile(`PRIVATE KEY( BLOCK)?-----(\s|\\[nr]|[\w-]+: [^\n\\]*)*[A-Za-z0-9+/]{16}`)

// A Kubernetes Secret is known by its kind. One without values, or a mere reference to one, holds nothing.
var (
	secretKind   = lazy.MustCompile(`(?m)(^\x{FEFF}?|^[ -]+|")kind"?: *["']?Secret\b`)
	secretValues = lazy.MustCompile(`(?m)(^[ -]*|")(data|stringData)"?:`)
)

// InData reports whether data holds a private key or a Kubernetes Secret, whatever its file is called.
func InData(name, content string) bool {
	isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
	isSecret := isManifest && strings.Contains(content, "Secret") &&
		secretKind.MatchString(content) && secretValues.MatchString(content)
	return isSecret && !template.MatchString(path.Base(name)) || privateKey.MatchString(content)
}

// KindOfFile is KindOf for a file that is there: data of any name counts by what it holds.
// It asks for the content only if the name does not settle it.
func KindOfFile(name string, content func() string) Kind {
	kind, extension := KindOf(name), strings.ToLower(path.Ext(name))
	isData := extension == "" || slices.Contains(dataExtensions, extension)
	if kind == None && isData && InData(name, content()) {
		return Settings
	}
	return kind
}
