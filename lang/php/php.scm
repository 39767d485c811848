(#set! rebinds)

(namespace_definition name: (_) @declare.package)
(namespace_use_declaration (namespace_name) @path) @import.prefix
[(namespace_use_clause . (_) @path (namespace_aliasing_clause (_) @alias)?) (namespace_use_group_clause . (_) @path (namespace_aliasing_clause (_) @alias)?)] @import.path
[(require_once_expression (string (string_content) @module)) (require_expression (string (string_content) @module))
 (include_once_expression (string (string_content) @module)) (include_expression (string (string_content) @module))] @import.all

; Definitions and scopes
(function_definition name: (_) @name return_type: (_)? @type) @def.function
(method_declaration name: (_) @name return_type: (_)? @type) @def.method
[(class_declaration name: (_) @name) (trait_declaration name: (_) @name)] @def.class
(interface_declaration name: (_) @name) @def.interface
(enum_declaration name: (_) @name) @def.enum
[(enum_case name: (_) @name) (property_declaration type: (_)? @type (property_element (variable_name (name) @name)))] @def.field
(const_element . (name) @name) @def.variable
[(anonymous_function_creation_expression) (arrow_function)] @scope.function
(const_declaration) @mark.wrapper
(compound_statement) @mark.branch
(method_declaration !body) @mark.bodiless
[(base_clause (_) @declare.base) (class_interface_clause (_) @declare.base) (use_declaration [(name) (qualified_name)] @declare.base)]

; Bindings
[(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name))
 (assignment_expression left: (member_access_expression object: (_) @_a name: (name) @name) right: (_) @value (#eq? @_a "$this"))] @bind.field
[(simple_parameter type: (_)? @type name: (_) @name) (property_promotion_parameter type: (_)? @type name: (_) @name)
 (catch_clause type: (type_list . (_) @type) name: (_) @name)] @bind.parameter
(assignment_expression left: (variable_name) @name right: (_) @value) @bind.value
(foreach_statement . (_) @value (variable_name) @name) @bind.element
[(variable_name) (name)] @target.name
[(variable_name (name) @mark.ignored) (property_element (variable_name) @mark.ignored) (argument name: (_) @mark.ignored)]

; Expressions
[(variable_name) @_a (relative_scope) @_a (name (#any-of? @_a "$this" "self" "static")) @_a] @expr.self
(relative_scope) @expr.super
[(variable_name) (name)] @expr.name
(qualified_name) @expr.path
[(member_access_expression object: (_) @x name: (name) @name) (nullsafe_member_access_expression object: (_) @x name: (name) @name)
 (class_constant_access_expression . (_) @x (name) @name (#not-eq? @name "class"))] @expr.member
[(member_call_expression object: (_) @x name: (name) @name) (nullsafe_member_call_expression object: (_) @x name: (name) @name)
 (scoped_call_expression scope: (_) @x name: (name) @name) (function_call_expression function: (_) @x)] @expr.call
(object_creation_expression . [(name) (qualified_name)] @x) @expr.new
(parenthesized_expression (_) @x) @expr.same
(null) @expr.nothing
[(string) (integer) (array_creation_expression)] @expr.builtin

; Types
(named_type (name) @_a (#any-of? @_a "self" "static")) @type.self
[(named_type (_) @x) (optional_type (_) @x)] @type.same
(union_type . (_) @x (_) @y) @type.either
(primitive_type (#any-of? @_a "mixed" "object")) @_a @type.unknown
(primitive_type) @type.builtin

; Routes
(scoped_call_expression scope: (_) @_a name: (_) @name arguments: (arguments . (argument [(string) (encapsed_string)] @path) (argument (_) @route.handler) .)
  (#eq? @_a "Route") (#any-of? @name "get" "post" "put" "patch" "delete" "options" "any"))
(scoped_call_expression scope: (_) @_a name: (_) @_b arguments: (arguments . (argument (_) @path) . (argument (_) @route.resource))
  (#eq? @_a "Route") (#any-of? @_b "resource" "apiResource"))
[(scoped_call_expression name: (_) @_a arguments: (arguments . (argument (_) @path))) (member_call_expression name: (_) @_a arguments: (arguments . (argument (_) @path))
  (#eq? @_a "prefix") (#match? @_b "^Route::"))] @_b @route.prefix
(member_call_expression object: (_) @x (#match? @x "^Route::")) @route.chain
(member_call_expression object: (_) @x name: (_) @_a arguments: (arguments (argument (_) @route.mount)) (#eq? @_a "group") (#match? @x "^Route::"))
(scoped_call_expression scope: (_) @_a name: (_) @name
  arguments: (arguments . (argument (array_creation_expression (array_element_initializer . (_) @_b . (_) @path (#match? @_b "^.prefix.$")))) (argument (_) @route.mount))
  (#eq? @_a "Route") (#eq? @name "group"))

; A required path that is put together, as in __DIR__ . '/a.php'
(binary_expression right: [(string (string_content) @_a @hint.import) (encapsed_string (string_content) @_a @hint.import)]
  (#match? @_a "\.php$"))
