(#set! directives "type:" "pyright:" "mypy:" "ty:" "coding")
(#set! class-scope lexical)
(#set! hoists)
(#set! rebinds)
(#set! builtins str int float bool bytes len isinstance print super range Exception ValueError TypeError)

; Definitions and scopes
(function_definition name: (_) @name return_type: (_)? @type) @def.function
(class_definition name: (_) @name) @def.class
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)]) (type) @type) @def.type
(lambda) @scope.function
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.block
(decorated_definition) @mark.wrapper
(decorated_definition (decorator (_) @_a) (#match? @_a "(property|\.setter|\.deleter)$")) @mark.getter
(decorated_definition (decorator (_) @_a) (#match? @_a "(^|\.)overload$")) @mark.bodiless
(decorated_definition (decorator (call) @_a) (#match? @_a "autouse *= *True")) @mark.automatic
(decorated_definition . (decorator (_) @declare.decorator) (function_definition parameters: (parameters . (identifier)? @_a)) @function
  (#not-any-of? @_a "self" "cls"))
(block) @mark.branch
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @declare.base))
(return_statement (_) @declare.return)
(if_statement condition: (comparison_operator . (identifier) @_a (#eq? @_a "__name__"))) @hint.entry

; Parameters
(parameters . (identifier) @name (#eq? @name "self")) @bind.self
(parameters . (identifier) @name (#any-of? @name "cls" "mcs")) @bind.class
(function_definition name: (_) @_a parameters: (parameters (identifier) @name (#not-any-of? @name "self" "cls")) (#match? @_a "^test")) @bind.injected
(function_definition name: (_) @_a parameters: (parameters (typed_parameter . (identifier) @name type: (_) @type)) (#match? @_a "^test")) @bind.injected
(decorated_definition (decorator) @_a (#match? @_a "^@(\w+\.)?fixture")
  (function_definition parameters: (parameters (identifier) @name @bind.injected (#not-any-of? @name "self" "cls"))))
(decorated_definition (decorator) @_a (#match? @_a "^@(\w+\.)?fixture")
  (function_definition parameters: (parameters (typed_parameter . (identifier) @name type: (_) @type) @bind.injected)))
(typed_parameter . (identifier) @name type: (_) @type) @bind.parameter
(typed_parameter . [(list_splat_pattern (identifier) @name) (dictionary_splat_pattern (identifier) @name)] type: (_) @type) @bind.element
(typed_default_parameter name: (_) @name type: (_) @type) @bind.parameter
(default_parameter name: (_) @name value: (_) @value) @bind.parameter
[(parameters (_) @name) (lambda_parameters (_) @name)] @bind.parameter
[(function_definition type_parameters: (type_parameter (type [(identifier) @name (constrained_type . (type (identifier) @name) (type) @type)])))
 (class_definition type_parameters: (type_parameter (type [(identifier) @name (constrained_type . (type (identifier) @name) (type) @type)])))] @bind.generic

; Assignments
(assignment left: (attribute object: (identifier) @_a attribute: (_) @name) type: (_)? @type right: (_)? @value (#eq? @_a "self")) @bind.field
(assignment left: (_) @name type: (_)? @type right: (_)? @value) @bind.value
(named_expression name: (_) @name value: (_) @value) @bind.value
[(for_statement left: (_) @name right: (_) @value) (for_in_clause left: (_) @name right: (_) @value)] @bind.element
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (_) @name))) @bind.parameter
; What "with" binds is only probably the manager itself.
(with_item (as_pattern . (_) @value alias: (as_pattern_target (_) @name))) @bind.parameter
[(case_pattern (dotted_name . (identifier) @name .)) (keyword_pattern (dotted_name . (identifier) @name .))] @bind.parameter
(if_statement condition: [(call function: (identifier) @_a arguments: (argument_list . (identifier) @name . (_) @type))
    (boolean_operator left: (call function: (identifier) @_a arguments: (argument_list . (identifier) @name . (_) @type)) operator: "and")]
  consequence: (_) @within (#eq? @_a "isinstance")) @bind.parameter
(elif_clause condition: (call function: (identifier) @_a arguments: (argument_list . (identifier) @name . (_) @type))
  consequence: (_) @within (#eq? @_a "isinstance")) @bind.parameter
(identifier) @target.name
[(pattern_list) (tuple_pattern) (list_pattern) (tuple)] @target.parts
[(list_splat_pattern (_) @x) (dictionary_splat_pattern (_) @x)] @target.same

; Imports
(import_statement name: (dotted_name) @module @import.head)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias) @import.name)
(import_from_statement module_name: (_) @module name: (dotted_name) @name @import.name)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias) @import.name)
(import_from_statement module_name: (_) @module (wildcard_import) @import.all)
[(future_import_statement) (global_statement) (nonlocal_statement)] @mark.ignored
(keyword_argument name: (_) @mark.ignored)
(keyword_pattern . (identifier) @mark.ignored)

; Expressions
(identifier) @expr.name
(attribute object: (_) @x attribute: (_) @name) @expr.member
(call function: (identifier) @_a (#eq? @_a "super")) @expr.super
(call function: [(identifier) @_a (attribute attribute: (_) @_a)] arguments: (argument_list . (_) @x (_)) (#eq? @_a "cast")) @expr.instance
(call function: [(identifier) @_a (attribute attribute: (_) @_a)] (#any-of? @_a "TypeVar" "getattr")) @expr.unknown
(call function: (identifier) @_a arguments: (argument_list . (_) @x) (#any-of? @_a "list" "sorted" "reversed" "tuple" "set" "iter")) @expr.same
[(call function: (_) @x arguments: (_) @args) (decorator [(identifier) (attribute)] @x)] @expr.call
[(await (_) @x) (parenthesized_expression (_) @x) (named_expression value: (_) @x) (assignment right: (_) @x)
 (subscript value: (_) @x subscript: (slice))] @expr.same
(subscript value: (_) @x) @expr.element
[(conditional_expression . (_) @x (_) @y .) (boolean_operator left: (_) @x right: (_) @y)] @expr.either
[(list . (_)? @x) (set . (_) @x) (list_comprehension body: (_) @x) (generator_expression body: (_) @x)
 (dictionary . (pair value: (_) @x)?)] @expr.collection
[(tuple) (expression_list)] @expr.tuple
(none) @expr.nothing
[(string) (concatenated_string) (integer) (float) (true) (false) (comparison_operator) (not_operator)] @expr.builtin

; Types
(type (_) @x) @type.same
(none) @type.nothing
(string (string_content) @x) @type.quoted
[(union_type . (_) @x (_) @y) (binary_operator left: (_) @x right: (_) @y) (tuple . (_) @x (_) @y)] @type.either
[(identifier) @_a (attribute attribute: (_) @_a (#any-of? @_a "Any" "object"))] @type.unknown
[(identifier) @_a (attribute attribute: (_) @_a (#eq? @_a "Self"))] @type.self
[(generic_type . (_) @_a (type_parameter . (_) @x)) (subscript value: (attribute attribute: (_) @_a) subscript: (_) @x
  (#any-of? @_a "Optional" "Final" "ClassVar" "Annotated" "Awaitable" "Required" "NotRequired" "ContextManager"))] @type.same
[(generic_type . (_) @_a (type_parameter . (_) @x (_) @y)) (subscript value: (attribute attribute: (_) @_a) subscript: (_) @x subscript: (_) @y
  (#eq? @_a "Union"))] @type.either
[(generic_type . (_) @_a (type_parameter . (type (_) @x))) (subscript value: (attribute attribute: (_) @_a) subscript: (_) @x
  (#any-of? @_a "type" "Type"))] @type.value
[(generic_type . (_) @_a (type_parameter (_) @x .)) (subscript value: (attribute attribute: (_) @_a) subscript: (_) @x .
  (#eq? @_a "Callable"))] @type.returning
[(generic_type . (_) @_a (type_parameter (_) @x .)) (subscript value: (attribute attribute: (_) @_a) subscript: (_) @x .
  (#any-of? @_a "list" "List" "set" "Set" "frozenset" "dict" "Dict" "defaultdict" "OrderedDict" "deque" "Sequence" "MutableSequence"
    "Mapping" "MutableMapping" "Iterable" "Iterator" "AsyncIterator" "Collection"))] @type.collection
(generic_type . (_) @_a (type_parameter . (_) @x (type (ellipsis))) (#any-of? @_a "tuple" "Tuple")) @type.collection
(generic_type . (_) @_a (type_parameter) @x (#any-of? @_a "tuple" "Tuple")) @type.tuple
[(generic_type . (_) @x) (subscript value: (_) @x)] @type.same

; Routes
(decorated_definition
  (decorator (call function: (attribute object: (_) @x attribute: (_) @name)
    arguments: (argument_list . [(string) @path (identifier) @path (attribute) @path (binary_operator) @path (keyword_argument name: (_) @_b value: (_) @path)]
      (keyword_argument name: (_) @_a value: (_) @args (#eq? @_a "methods"))?)))
  definition: (_) @route.handler
  (#any-of? @name "route" "get" "post" "put" "patch" "delete" "head" "options" "websocket" "api_route") (#any-of? @_b "path" "rule")
  (#match? @path `^[rf]?["'](/|["']|\{)|^[\w.]+( *\+|$)`) (#not-match? @x "(^|\.)mock(er)?$"))
(call function: (attribute object: (_) @x attribute: (_) @_b)
  arguments: (argument_list . (string) @path [(identifier) (attribute) (call)] @route.handler (keyword_argument name: (_) @_a value: (_) @args (#eq? @_a "methods"))?)
  (#any-of? @_b "add_api_route" "add_route" "add_url_rule"))
(call function: (attribute object: (_) @x attribute: (_) @_b)
  arguments: (argument_list . (string) @path (keyword_argument name: (_) @_a value: (_) @route.handler))
  (#eq? @_b "add_url_rule") (#eq? @_a "view_func"))
(call function: (_) @_a arguments: (argument_list (keyword_argument name: (_) @_b value: (_) @path))
  (#any-of? @_b "prefix" "url_prefix") (#match? @_a "(Router|Blueprint)$")) @route.prefix
(call function: (attribute object: (_) @x attribute: (_) @_a)
  arguments: (argument_list . [(keyword_argument value: (_) @route.mount) (_) @route.mount] (keyword_argument name: (_) @_b value: (_) @path (#eq? @_b "prefix"))?)
  (#eq? @_a "include_router"))
(call function: (attribute object: (_) @x attribute: (_) @_a)
  arguments: (argument_list . (_) @route.remount (keyword_argument name: (_) @_b value: (_) @path (#eq? @_b "url_prefix"))?) (#eq? @_a "register_blueprint"))
(call function: (attribute object: (_) @x attribute: (_) @_a) arguments: (argument_list . (_) @path . [(identifier) (attribute)] @route.mount) (#eq? @_a "mount"))
(assignment left: (identifier) @route.constant right: [(string) (binary_operator)] @path (#match? @path `^[rf]?["']/|^f["']\{[\w.]+\}/|^[\w.]+ *\+ *["']/`))
; Django, and its REST framework
(list (call function: (identifier) @_b arguments: (argument_list . (string) @path . (_) @route.handler @_a))
  (#any-of? @_b "path" "re_path" "url") (#not-match? @_a "^include\("))
(call function: (identifier) @_b arguments: (argument_list . (_) @path . (call function: (identifier) @_a
    arguments: (argument_list . [(string (string_content) @route.include) (tuple . (string (string_content) @route.include))])))
  (#any-of? @_b "path" "re_path" "url") (#eq? @_a "include"))
(call function: (identifier) @_b arguments: (argument_list . (_) @path . (call function: (identifier) @_a
    arguments: (argument_list . [(tuple . [(identifier) (attribute) (list)] @route.mount) (identifier) @route.mount (attribute) @route.mount (list) @route.mount])))
  (#any-of? @_b "path" "re_path" "url") (#eq? @_a "include"))
(attribute object: (_) @x attribute: (_) @_a (#eq? @_a "urls") (#match? @x "(?i)router$")) @route.chain
(call function: (attribute object: (_) @x attribute: (_) @_a) arguments: (argument_list . (string) @path . [(identifier) (attribute)] @route.resource)
  (#eq? @_a "register") (#match? @x "(?i)router$"))

; A body is private once the return type is written, unless a checker still reads it.
(function_definition return_type: (_) body: (_) @mark.sealed)
[(assignment left: [(attribute) (pattern_list (attribute)) (tuple_pattern (attribute))]) (augmented_assignment left: (attribute))
 (for_statement left: (attribute)) (as_pattern_target (attribute)) (yield) (global_statement)] @mark.leak
(function_definition body: (block [(pass_statement) (raise_statement) (expression_statement [(ellipsis) (string)])] @mark.leak .))

; Modules that are loaded by name
(call function: [(identifier) @_a (attribute attribute: (_) @_a)] arguments: (argument_list . (string (string_content) @hint.import))
  (#any-of? @_a "import_module" "__import__" "importorskip"))
