(#set! class-scope implicit)
(#set! builtins String Int Bool Double Void)

(import_declaration (identifier) @path) @import.all

; Definitions and scopes
(class_declaration "extension" . (user_type) @name @type) @def.extension
(class_declaration "struct" . (type_identifier) @name) @def.struct
(class_declaration "enum" . (type_identifier) @name) @def.enum
(class_declaration (type_identifier) @name) @def.class
(protocol_declaration (type_identifier) @name) @def.interface
(typealias_declaration (type_identifier) @name (_) @type .) @def.type
[(function_declaration (simple_identifier) @name [(user_type) (optional_type) (array_type)]? @type)
 (protocol_function_declaration (simple_identifier) @name [(user_type) (optional_type) (array_type)]? @type)] @def.function
(init_declaration "init" @name) @def.method
[(enum_entry (simple_identifier) @name) (protocol_property_declaration (pattern (simple_identifier) @name) (type_annotation (_) @type))] @def.field
[(lambda_literal) (computed_property)] @scope.function
[(statements) (for_statement) (if_statement)] @scope.block
(protocol_function_declaration) @mark.bodiless
(inheritance_specifier (_) @declare.base)

; Bindings
(property_declaration (pattern (simple_identifier) @name) (type_annotation (_) @type)) @bind.value
[(property_declaration (pattern (simple_identifier) @name) value: (_)? @value)
 (if_statement bound_identifier: (_) @name . "=" . (_) @value) (guard_statement bound_identifier: (_) @name . "=" . (_) @value)] @bind.value
[(parameter (simple_identifier) @name . ":" (_) @type .) (lambda_parameter (simple_identifier) @name .)] @bind.parameter
(for_statement item: (pattern (simple_identifier) @name) collection: (_) @value) @bind.element
(type_parameter . (type_identifier) @name (user_type)? @type) @bind.generic
[(simple_identifier) (type_identifier)] @target.name
(user_type (type_identifier) @x .) @target.same
[(value_argument_label) @mark.ignored (parameter external_name: (_) @mark.ignored)]

; Expressions
[(simple_identifier) (type_identifier)] @expr.name
[(navigation_expression . (_) @x (navigation_suffix (simple_identifier) @name)) (user_type . (type_identifier) @x (type_identifier) @name)] @expr.member
(call_expression . (_) @x (call_suffix (value_arguments)? @args)) @expr.call
(as_expression (_) @x .) @expr.instance
[(try_expression expr: (_) @x) (await_expression expr: (_) @x) (postfix_expression target: (_) @x) (user_type . (_) @x)] @expr.same
(self_expression) @expr.self
(super_expression) @expr.super
[(line_string_literal) (integer_literal)] @expr.builtin

; Types
(optional_type (_) @x) @type.same
[(array_type (_) @x) (dictionary_type (_) @x .)] @type.collection
