package pyenv

import (
	"slices"
	"strings"
)

// The modules of well-known distributions whose names do not give them away.
var knownModules = map[string]string{
	"attrs": "attr", "beautifulsoup4": "bs4", "biopython": "Bio", "cffi": "_cffi_backend", "discord-py": "discord",
	"django-cors-headers": "corsheaders", "django-crispy-forms": "crispy_forms", "django-filter": "django_filters",
	"django-money": "djmoney", "django-oauth-toolkit": "oauth2_provider",
	"django-registration-redux": "registration", "djangorestframework": "rest_framework",
	"djangorestframework-simplejwt": "rest_framework_simplejwt", "dnspython": "dns", "faiss-cpu": "faiss",
	"faiss-gpu": "faiss", "gitpython": "git", "google-api-python-client": "googleapiclient",
	"google-auth": "google.oauth2", "googleapis-common-protos": "google.api google.rpc", "grpcio": "grpc",
	"grpcio-tools": "grpc_tools", "ipython": "IPython", "libsass": "sass", "markdown-it-py": "markdown_it",
	"matplotlib": "mpl_toolkits pylab", "msgpack-python": "msgpack", "mysql-connector-python": "mysql",
	"mysqlclient": "MySQLdb", "openai-whisper": "whisper", "opencv-contrib-python": "cv2", "opencv-python": "cv2",
	"opencv-python-headless": "cv2", "opencv": "cv2", "opentelemetry-api": "opentelemetry",
	"pdfminer-six": "pdfminer", "pillow": "PIL", "protobuf": "google.protobuf", "py-moneyed": "moneyed",
	"pycryptodome": "Crypto", "pycryptodomex": "Cryptodome", "pygobject": "gi", "pymongo": "bson gridfs",
	"pymupdf": "fitz", "pytest": "_pytest", "python-json-logger": "pythonjsonlogger",
	"python-telegram-bot": "telegram", "pywin32": "win32api win32con win32com pywintypes", "scikit-image": "skimage",
	"scikit-learn": "sklearn", "setuptools": "pkg_resources", "websocket-client": "websocket",
}

// Parts of a distribution's name that its module usually lacks.
var (
	namePrefixes = []string{"python-", "py-", "py", "django-", "apache-"}
	nameSuffixes = []string{"-python", "-py", "-binary", "-slim", "-cpu", "-sdk"}
)

// modulesOf guesses, in normalized form, the modules of a distribution that is not
// installed. Only whole names match, so a mistyped import matches none.
func modulesOf(distribution string) []string {
	modules := []string{distribution, strings.ReplaceAll(distribution, "-", "")}
	for module := range strings.FieldsSeq(knownModules[distribution]) {
		modules = append(modules, normalize(module))
	}
	for _, prefix := range namePrefixes {
		if rest, found := strings.CutPrefix(distribution, prefix); found {
			modules = append(modules, rest)
		}
	}
	for _, suffix := range nameSuffixes {
		if rest, found := strings.CutSuffix(distribution, suffix); found {
			modules = append(modules, rest)
		}
	}
	return modules
}

// Packages that many distributions share, and that are imported from by name.
var namespaces = []string{
	"google", "google-cloud", "azure", "azure-storage", "opentelemetry", "ruamel", "zope", "sphinxcontrib",
}

// provides reports how many leading parts of a dotted module a distribution
// accounts for: 3 for google.cloud.storage.blob and google-cloud-storage.
func provides(distribution, module string) int {
	whole, parts, modules := normalize(module), strings.Split(module, "."), modulesOf(distribution)
	isInside := func(name string) bool { return strings.HasPrefix(name, whole+"-") }
	if slices.Contains(namespaces, whole) && slices.ContainsFunc(modules, isInside) {
		return len(parts)
	}
	for n := len(parts); n > 0; n-- {
		if slices.Contains(modules, normalize(strings.Join(parts[:n], "."))) {
			return n
		}
	}
	return 0
}
