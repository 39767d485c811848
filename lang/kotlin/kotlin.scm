(#set! class-scope implicit)
(#set! builtins String Int Long Boolean Unit Double)

(package_header (identifier) @declare.package)
(import_header (identifier) @path (wildcard_import)) @import.all
(import_header (identifier) @path (import_alias (_) @alias)?) @import.path

; Definitions and scopes
(class_declaration "interface" (type_identifier) @name) @def.interface
(class_declaration (type_identifier) @name (enum_class_body)) @def.enum
[(class_declaration (type_identifier) @name) (object_declaration (type_identifier) @name)] @def.class
(type_alias (type_identifier) @name (_) @type .) @def.type
(function_declaration (user_type (type_identifier) @owner) . (simple_identifier) @name (function_value_parameters) . [(user_type) (nullable_type)]? @type) @def.function
(function_declaration (simple_identifier) @name (function_value_parameters) . [(user_type) (nullable_type)]? @type) @def.function
(secondary_constructor "constructor" @name) @def.method
(enum_entry (simple_identifier) @name) @def.field
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope.function
[(statements) (for_statement) (object_literal)] @scope.block
(function_declaration (modifiers (annotation) @_a) (#match? @_a "Test$")) @mark.tested
(delegation_specifier [(user_type) @declare.base (constructor_invocation (user_type) @declare.base)])
(function_value_parameters) @declare.params
(function_declaration (function_body . (call_expression) @declare.return))

; Bindings
(property_declaration (variable_declaration . (simple_identifier) @name (_) @type)) @bind.value
(property_declaration (variable_declaration . (simple_identifier) @name) . (_)? @value) @bind.value
(class_parameter (binding_pattern_kind) (simple_identifier) @name . (_) @type) @bind.value
[(class_parameter (simple_identifier) @name . (_) @type) (parameter . (simple_identifier) @name (_) @type)
 (lambda_parameters (variable_declaration . (simple_identifier) @name (_)? @type))] @bind.parameter
(for_statement (variable_declaration . (simple_identifier) @name) . (_) @value) @bind.element
(type_parameter (type_identifier) @name (user_type)? @type) @bind.generic
[(simple_identifier) (type_identifier)] @target.name
(value_argument . (simple_identifier) @mark.ignored "=")

; Expressions
[(simple_identifier) (type_identifier)] @expr.name
[(navigation_expression . (_) @x (navigation_suffix (simple_identifier) @name)) (user_type . (type_identifier) @x (type_identifier) @name)] @expr.member
(call_expression . (_) @x (call_suffix (value_arguments)? @args)) @expr.call
(as_expression (_) @x .) @expr.instance
[(parenthesized_expression (_) @x) (postfix_expression (_) @x) (user_type . (_) @x) (elvis_expression . (_) @x)] @expr.same
(indexing_expression . (_) @x) @expr.element
(this_expression) @expr.self
(super_expression) @expr.super
[(string_literal) (integer_literal)] @expr.builtin

; Types
[(nullable_type (_) @x) (type_projection (_) @x .)] @type.same
(user_type . (_) @_a (type_arguments (_) @x .) (#any-of? @_a "List" "MutableList" "Set" "MutableSet" "Map" "MutableMap" "Array" "Collection" "Iterable")) @type.collection
