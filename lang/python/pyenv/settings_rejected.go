package pyenv

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

// Pyright's server passes over a setting that it does not accept, and only logs that.
// These tables say what the pinned version accepts; a test holds them to it.

// reportRules are the rules that take a severity, each without its "report".
var reportRules = strings.Fields(`
	AbstractUsage ArgumentType AssertAlwaysTrue AssertTypeFailure AssignmentType AttributeAccessIssue
	CallInDefaultInitializer CallIssue ConstantRedefinition Deprecated DuplicateImport FunctionMemberAccess
	GeneralTypeIssues ImplicitOverride ImplicitStringConcatenation ImportCycles IncompatibleMethodOverride
	IncompatibleVariableOverride IncompleteStub InconsistentConstructor InconsistentOverload IndexIssue
	InvalidStringEscapeSequence InvalidStubStatement InvalidTypeArguments InvalidTypeForm InvalidTypeVarUse
	MatchNotExhaustive MissingImports MissingModuleSource MissingParameterType MissingSuperCall MissingTypeArgument
	MissingTypeStubs NoOverloadImplementation OperatorIssue OptionalCall OptionalContextManager OptionalIterable
	OptionalMemberAccess OptionalOperand OptionalSubscript OverlappingOverload PossiblyUnboundVariable
	PrivateImportUsage PrivateUsage PropertyTypeMismatch Redeclaration ReturnType SelfClsParameterName
	TypeCommentUsage TypedDictNotRequiredAccess UnboundVariable UndefinedVariable Unhashable
	UninitializedInstanceVariable UnknownArgumentType UnknownLambdaType UnknownMemberType UnknownParameterType
	UnknownVariableType UnnecessaryCast UnnecessaryComparison UnnecessaryContains UnnecessaryIsInstance
	UnnecessaryTypeIgnoreComment Unreachable UnsupportedDunderAll UntypedBaseClass UntypedClassDecorator
	UntypedFunctionDecorator UntypedNamedTuple UnusedCallResult UnusedClass UnusedCoroutine UnusedExcept
	UnusedExpression UnusedFunction UnusedImport UnusedVariable WildcardImportFromLibrary`)

// shape is what a setting's value must be.
type shape struct {
	wanted string
	fits   func(value) bool
}

var (
	versionSetting = lazy.MustCompile(`^\d+\.\d+`)

	aBoolean = shape{"true or false", is[bool]}
	aString  = shape{"a string", is[string]}
	aNumber  = shape{"a number", func(v value) bool { return is[float64](v) || is[int64](v) }}
	aMode    = shape{"off, basic, standard or strict", oneOf("off", "basic", "standard", "strict")}
	aVersion = shape{`a string such as "3.12"`, func(v value) bool { return versionSetting.MatchString(v.text()) }}
	aLevel   = shape{"true, false, error, warning, information or none", func(v value) bool {
		return is[bool](v) || oneOf("error", "warning", "information", "none")(v)
	}}
	tables        = shape{"a list of tables", listOf(is[map[string]any])}
	paths         = shape{"a list of strings", listOf(is[string])}
	relativePaths = shape{"a list of relative paths", listOf(func(v value) bool {
		return is[string](v) && !filepath.IsAbs(v.text())
	})}
	constants = shape{"a table of strings and booleans", func(v value) bool {
		return is[map[string]any](v) && v.all(func(item value) bool { return is[bool](item) || is[string](item) })
	}}
)

// sharedSettings hold at the top and in an execution environment, as do the report rules.
var sharedSettings = map[string]shape{
	"extraPaths": paths, "pythonVersion": aVersion, "pythonPlatform": aString,
	"analyzeUnannotatedFunctions": aBoolean, "deprecateTypingAliases": aBoolean, "disableBytesTypePromotions": aBoolean,
	"enableExperimentalFeatures": aBoolean, "enableReachabilityAnalysis": aBoolean, "enableTypeIgnoreComments": aBoolean,
	"strictDictionaryInference": aBoolean, "strictListInference": aBoolean, "strictParameterNoneValue": aBoolean,
	"strictSetInference": aBoolean,
}

var topSettings = map[string]shape{
	"include": relativePaths, "exclude": relativePaths, "strict": relativePaths, "ignore": paths,
	"typeCheckingMode": aMode, "executionEnvironments": tables, "defineConstant": constants,
	"extends": aString, "venvPath": aString, "venv": aString, "typeshedPath": aString, "stubPath": aString,
	"functionSignatureDisplay": aString, "typeEvaluationTimeThreshold": aNumber,
	"useLibraryCodeForTypes": aBoolean, "verboseOutput": aBoolean, "autoImportCompletions": aBoolean,
	"indexing": aBoolean, "logTypeEvaluationTime": aBoolean, "skipNativeLibraries": aBoolean,
	// Pyright complains of these two, but nothing is lost: one is for editors, and the other still applies.
	"$schema": aString, "typingsPath": aString,
}

var environmentSettings = map[string]shape{"root": aString, "name": aString}

// rejectedIn describes each setting of a file that Pyright would pass over.
func rejectedIn(config value) []string {
	rejected := misfits(config, topSettings)
	for _, environment := range config.at("executionEnvironments").items() {
		for _, misfit := range misfits(environment, environmentSettings) {
			rejected = append(rejected, "in an execution environment, "+misfit)
		}
		if environment.at("root").text() == "" {
			rejected = append(rejected, "an execution environment has no root")
		}
	}
	return distinct(rejected)
}

func misfits(table value, own map[string]shape) []string {
	var found []string
	for _, key := range table.keys() {
		shape, known := shapeOf(key, own)
		switch {
		case !known:
			found = append(found, unknownSetting(key))
		case !shape.fits(table.at(key)):
			found = append(found, key+" must be "+shape.wanted)
		}
	}
	return found
}

func unknownSetting(key string) string { return fmt.Sprintf("%q is unknown", key) }

func shapeOf(key string, own map[string]shape) (shape, bool) {
	if rule, isRule := strings.CutPrefix(key, "report"); isRule {
		return aLevel, slices.Contains(reportRules, rule)
	}
	if shape, known := own[key]; known {
		return shape, true
	}
	shape, known := sharedSettings[key]
	return shape, known
}

func oneOf(choices ...string) func(value) bool {
	return func(v value) bool { return slices.Contains(choices, v.text()) }
}

func listOf(fits func(value) bool) func(value) bool {
	return func(v value) bool { return is[[]any](v) && v.all(fits) }
}
