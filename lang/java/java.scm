(#set! class-scope implicit)
(#set! builtins String Integer Long Boolean System Math Override)

(package_declaration [(identifier) (scoped_identifier)] @declare.package)
(import_declaration (_) @path (asterisk)) @import.all
(import_declaration (_) @path) @import.path

; Definitions and scopes
[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @def.class
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @def.interface
(enum_declaration name: (_) @name) @def.enum
; An anonymous class goes by the name "new".
(object_creation_expression "new" @name (class_body)) @def.class
(object_creation_expression type: (_) @declare.base (class_body))
[(method_declaration type: (_) @type name: (_) @name) (constructor_declaration name: (_) @name)
 (compact_constructor_declaration name: (_) @name) (annotation_type_element_declaration name: (_) @name)] @def.method
(enum_constant name: (_) @name) @def.field
(lambda_expression) @scope.function
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @scope.block
(method_declaration !body) @mark.bodiless
(method_declaration (modifiers [(marker_annotation name: (_) @_a) (annotation name: (_) @_a)]) (#match? @_a "Test$")) @mark.tested
[(superclass (_) @declare.base) (super_interfaces (type_list (_) @declare.base)) (extends_interfaces (type_list (_) @declare.base))]
(formal_parameters) @declare.params

; Bindings
(local_variable_declaration type: (_) @_a declarator: (variable_declarator name: (_) @name value: (_) @value) (#eq? @_a "var")) @bind.value
[(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name))
 (constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name))
 (local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @name))
 (formal_parameter type: (_) @type name: (_) @name) (resource type: (_) @type name: (_) @name value: (_) @value)
 (instanceof_expression right: (_) @type name: (_) @name) (catch_formal_parameter (catch_type . (_) @type) name: (_) @name)] @bind.value
(enhanced_for_statement type: (_) @_a name: (_) @name value: (_) @value (#eq? @_a "var")) @bind.element
(enhanced_for_statement type: (_) @type name: (_) @name value: (_) @value) @bind.element
(spread_parameter (_) @type . (variable_declarator name: (_) @name)) @bind.element
(lambda_expression parameters: [(identifier) @name (inferred_parameters (_) @name)]) @bind.parameter
(type_parameter (type_identifier) @name (type_bound . (_) @type)?) @bind.generic
[(identifier) (type_identifier)] @target.name
(element_value_pair key: (_) @mark.ignored)

; Expressions
[(identifier) (type_identifier)] @expr.name
[(field_access object: (_) @x field: (_) @name) (scoped_type_identifier . (_) @x (_) @name .) (method_reference . (_) @x (identifier) @name .)] @expr.member
(method_invocation object: (_)? @x name: (_) @name arguments: (_) @args) @expr.call
(explicit_constructor_invocation constructor: (super) @x arguments: (_) @args) @expr.call
(object_creation_expression type: (_) @x arguments: (_) @args) @expr.new
(cast_expression type: (_) @x) @expr.instance
(parenthesized_expression (_) @x) @expr.same
(array_access array: (_) @x) @expr.element
(ternary_expression consequence: (_) @x alternative: (_) @y) @expr.either
(this) @expr.self
(super) @expr.super
(null_literal) @expr.nothing
[(string_literal) (decimal_integer_literal) (class_literal)] @expr.builtin

; Types
(type_identifier (#any-of? @_a "var" "Object")) @_a @type.unknown
[(integral_type) (floating_point_type) (boolean_type) (void_type)] @type.builtin
(array_type element: (_) @x) @type.collection
(generic_type . (_) @_a (type_arguments (_) @x .)
  (#any-of? @_a "List" "ArrayList" "Set" "HashSet" "Collection" "Iterable" "Iterator" "Map" "HashMap" "Queue" "Deque" "Optional" "Supplier")) @type.collection
[(generic_type . (_) @x) (wildcard (_) @x .)] @type.same

; Routes
(method_declaration (modifiers (annotation name: (_) @name arguments: (annotation_argument_list
    (element_value_pair key: (_) @_a value: [(element_value_array_initializer (_) @path) (_) @path] (#any-of? @_a "value" "path"))?) @args @_b))
  (#eq? @name "RequestMapping") (#match? @_b "^\(\s*\w+\s*=")) @route.handler
(method_declaration (modifiers (annotation name: (_) @name arguments: (annotation_argument_list
    (element_value_pair key: (_) @_a value: [(element_value_array_initializer (_) @path) (_) @path] (#any-of? @_a "value" "path"))?) @_b))
  (#match? @name "^(Get|Post|Put|Patch|Delete)Mapping$") (#match? @_b "^\(\s*(\w+\s*=|\))")) @route.handler
(method_declaration (modifiers [(marker_annotation name: (_) @name) (annotation name: (_) @name arguments: (annotation_argument_list
    . [(element_value_array_initializer (_) @path) (string_literal) @path (identifier) @path (field_access) @path (binary_expression) @path]))])
  (#match? @name "^(Get|Post|Put|Patch|Delete|Request)Mapping$|^Path$")) @route.handler
(class_declaration (modifiers (annotation name: (_) @_b arguments: (annotation_argument_list
    [(element_value_pair key: (_) @_a value: [(element_value_array_initializer . (_) @path) (_) @path]) (element_value_array_initializer . (_) @path)
     (string_literal) @path (identifier) @path (field_access) @path (binary_expression) @path])))
  (#any-of? @_a "value" "path") (#any-of? @_b "RequestMapping" "Path")) @route.prefix
(field_declaration declarator: (variable_declarator name: (_) @route.constant value: (_) @path) (#match? @path `^([\w.]+ *\+ *)?"/`))

[(method_declaration body: (_) @mark.sealed) (constructor_declaration body: (_) @mark.sealed)]
