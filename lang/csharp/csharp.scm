(#set! class-scope implicit)

[(file_scoped_namespace_declaration name: (_) @declare.package) (namespace_declaration name: (_) @declare.package)]
(using_directive name: (_) @alias (_) @path) @import.path
(using_directive (_) @path) @import.all

; Definitions and scopes
[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @def.class
(struct_declaration name: (_) @name) @def.struct
(interface_declaration name: (_) @name) @def.interface
(enum_declaration name: (_) @name) @def.enum
(delegate_declaration name: (_) @name) @def.type
[(method_declaration returns: (_) @type name: (_) @name) (constructor_declaration name: (_) @name)] @def.method
(local_function_statement type: (_) @type name: (_) @name) @def.function
[(property_declaration type: (_) @type name: (_) @name) (enum_member_declaration name: (_) @name)] @def.field
(lambda_expression) @scope.function
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement)] @scope.block
(field_declaration) @mark.wrapper
(method_declaration !body) @mark.bodiless
(method_declaration (attribute_list (attribute name: (_) @_a)) (#any-of? @_a "Fact" "Theory" "Test" "TestCase" "TestMethod")) @mark.tested
(base_list (_) @declare.base)
(parameter_list) @declare.params

; Bindings
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @name (_) @value)) @bind.value
[(variable_declaration type: (_) @type (variable_declarator name: (_) @name)) (parameter type: (_)? @type name: (_) @name)
 (declaration_pattern type: (_) @type name: (_) @name) (declaration_expression type: (_) @type name: (_) @name)
 (catch_declaration type: (_) @type name: (_) @name) (implicit_parameter) @name] @bind.value
(foreach_statement type: (implicit_type) left: (_) @name right: (_) @value) @bind.element
(foreach_statement type: (_) @type left: (_) @name right: (_) @value) @bind.element
(type_parameter name: (_) @name) @bind.generic
[(identifier) (implicit_parameter)] @target.name
(argument name: (_) @mark.ignored)

; Expressions
(identifier) @expr.name
(generic_name . (identifier) @x) @expr.same
[(member_access_expression expression: _ @x name: [(identifier) @name (generic_name . (identifier) @name)])
 (qualified_name qualifier: (_) @x name: [(identifier) @name (generic_name . (identifier) @name)])
 (conditional_access_expression condition: _ @x (member_binding_expression name: [(identifier) @name (generic_name . (identifier) @name)]))] @expr.member
(invocation_expression function: (_) @x arguments: (_) @args) @expr.call
(object_creation_expression type: (_) @x arguments: (_)? @args) @expr.new
[(cast_expression type: (_) @x) (as_expression right: (_) @x)] @expr.instance
[(parenthesized_expression (_) @x) (await_expression (_) @x) (postfix_unary_expression (_) @x)] @expr.same
(element_access_expression expression: (_) @x) @expr.element
"this" @expr.self
"base" @expr.super
(null_literal) @expr.nothing
[(string_literal) (integer_literal)] @expr.builtin

; Types
(predefined_type) @type.builtin
(implicit_type) @type.unknown
[(nullable_type type: (_) @x) (generic_name . (_) @_a (type_argument_list . (_) @x) (#any-of? @_a "Task" "ValueTask"))] @type.same
[(array_type type: (_) @x) (generic_name . (_) @_a (type_argument_list (_) @x .)
  (#any-of? @_a "List" "IList" "IEnumerable" "ICollection" "IReadOnlyList" "HashSet" "Dictionary" "IDictionary"))] @type.collection

; Routes
(method_declaration (attribute_list (attribute name: (_) @name (attribute_argument_list . (attribute_argument . (string_literal) @path))?))
  (#match? @name "^Http(Get|Post|Put|Patch|Delete)$") (#not-match? @_a "^\s*(\[.*\]\s*)*\[Route\(")) @_a @route.handler
(method_declaration (attribute_list (attribute name: (_) @name (#match? @name "^Http[A-Z]")))?
  (attribute_list (attribute name: (_) @_a (attribute_argument_list . (attribute_argument (string_literal) @path)))) (#eq? @_a "Route")) @route.handler
(class_declaration (attribute_list (attribute name: (_) @_a (attribute_argument_list . (attribute_argument (_) @path)))) (#any-of? @_a "Route" "RoutePrefix")) @route.prefix
(invocation_expression function: (member_access_expression expression: (_) @x name: (_) @name)
  arguments: (argument_list . (argument (string_literal) @path) (argument (_) @route.handler) .) (#match? @name "^Map(Get|Post|Put|Patch|Delete)$"))
(invocation_expression function: (member_access_expression expression: (_) @x name: (_) @_a) arguments: (argument_list . (argument (_) @path)) (#eq? @_a "MapGroup")) @route.mount
(invocation_expression function: (member_access_expression expression: (_) @x name: (_) @_a) (#match? @_a "^(With|Require|Allow|HasApi|AddEndpoint)")) @route.chain

(method_declaration body: (_) @mark.sealed)

; What other files use without naming this one's types
(using_directive "global") @hint.global
(method_declaration name: (_) @hint.offers parameters: (parameter_list . (parameter) @_a) (#match? @_a "(^|[\s\]])this\s"))
