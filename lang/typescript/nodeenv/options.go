package nodeenv

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The server reports what is wrong in a project's own tsconfig.json, but not in the files that it
// extends. For those, these lists say what some pinned compiler accepts; a test holds them to that.
var (
	booleanOptions = strings.Fields(`
		all allowArbitraryExtensions allowImportingTsExtensions allowJs allowSyntheticDefaultImports
		allowUmdGlobalAccess allowUnreachableCode allowUnusedLabels alwaysStrict
		assumeChangesOnlyAffectDirectDependencies checkJs composite declaration declarationMap diagnostics
		disableReferencedProjectLoad disableSizeLimit disableSolutionSearching
		disableSourceOfProjectReferenceRedirect downlevelIteration emitBOM emitDeclarationOnly emitDecoratorMetadata
		erasableSyntaxOnly esModuleInterop exactOptionalPropertyTypes experimentalDecorators explainFiles
		extendedDiagnostics forceConsistentCasingInFileNames importHelpers incremental init inlineSourceMap
		inlineSources isolatedDeclarations isolatedModules keyofStringsOnly libReplacement listEmittedFiles
		listFiles noCheck noEmit noEmitHelpers noEmitOnError noErrorTruncation noFallthroughCasesInSwitch
		noImplicitAny noImplicitOverride noImplicitReturns noImplicitThis noImplicitUseStrict noLib
		noPropertyAccessFromIndexSignature noResolve noStrictGenericChecks noUncheckedIndexedAccess
		noUncheckedSideEffectImports noUnusedLocals noUnusedParameters preserveConstEnums preserveSymlinks
		preserveValueImports preserveWatchOutput pretty removeComments resolveJsonModule resolvePackageJsonExports
		resolvePackageJsonImports rewriteRelativeImportExtensions skipDefaultLibCheck skipLibCheck sourceMap
		stableTypeOrdering strict strictBindCallApply strictBuiltinIteratorReturn strictFunctionTypes
		strictNullChecks strictPropertyInitialization stripInternal suppressExcessPropertyErrors
		suppressImplicitAnyIndexErrors traceResolution useDefineForClassFields useUnknownInCatchVariables
		verbatimModuleSyntax version`)
	otherOptions = strings.Fields(`
		baseUrl charset checkers customConditions declarationDir deduplicatePackages
		disableDynamicImportExtensionRewriting generateCpuProfile generateTrace ignoreDeprecations
		importsNotUsedAsValues jsx jsxFactory jsxFragmentFactory jsxImportSource lib mapRoot maxNodeModuleJsDepth
		module moduleDetection moduleResolution moduleSuffixes newLine out outDir outFile paths plugins pprofDir
		project quiet reactNamespace rootDir rootDirs runExternalCode singleThreaded sourceRoot target
		tsBuildInfoFile typeRoots types`)
)

// rejectedOptions describes each option that the compiler would pass over.
func rejectedOptions(options map[string]any) []string {
	var rejected []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		_, isBoolean := options[name].(bool)
		wantsBoolean := slices.Contains(booleanOptions, name)
		switch {
		case !wantsBoolean && !slices.Contains(otherOptions, name):
			rejected = append(rejected, fmt.Sprintf("%q is unknown", name))
		case wantsBoolean && !isBoolean && options[name] != nil:
			rejected = append(rejected, name+" must be true or false")
		}
	}
	return rejected
}
