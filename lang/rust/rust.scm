(#set! builtins String str Some None Ok Err Option Vec Box)

(scoped_use_list path: (_) @path) @import.prefix
[(use_declaration argument: [(identifier) (scoped_identifier)] @path @import.path) (use_list [(identifier) (scoped_identifier) (self)] @path @import.path)]
(use_as_clause path: (_) @path alias: (_) @alias) @import.path
(use_wildcard) @path @import.all
[(use_declaration) (attribute_item) (inner_attribute_item) (lifetime) (visibility_modifier) (macro_rule)] @mark.ignored

; Definitions and scopes
[(function_item name: (_) @name return_type: (_)? @type) (function_signature_item name: (_) @name return_type: (_)? @type)] @def.function
[(struct_item name: (_) @name) (union_item name: (_) @name)] @def.struct
(enum_item name: (_) @name) @def.enum
(trait_item name: (_) @name) @def.interface
(impl_item type: (_) @name @type) @def.extension
(type_item name: (_) @name type: (_) @type) @def.type
(mod_item name: (_) @name body: (_)) @def.module
(mod_item name: (_) @path !body) @import.path
(macro_definition name: (_) @name) @def.macro
[(field_declaration name: (_) @name type: (_) @type) (enum_variant name: (_) @name)] @def.field
[(const_item name: (_) @name type: (_) @type) (static_item name: (_) @name type: (_) @type)] @def.variable
(closure_expression) @scope.function
[(block) (for_expression) (match_arm) (if_expression) (while_expression)] @scope.block
(function_signature_item) @mark.bodiless
(attribute_item) @mark.leading
[(source_file (attribute_item) @_a . (attribute_item)? . (function_item) @mark.tested)
 (declaration_list (attribute_item) @_a . (attribute_item)? . (function_item) @mark.tested (#match? @_a "^#\[(\w+::)?(rs)?test\b"))]
[(impl_item trait: (_) @declare.base) (trait_item bounds: (trait_bounds (_) @declare.base))]

; Bindings. Option and Result count as what they hold.
[(let_declaration pattern: (_) @name type: (_)? @type value: (_)? @value) (let_condition pattern: (_) @name value: (_) @value)] @bind.value
(for_expression pattern: (_) @name value: (_) @value) @bind.element
[(parameter pattern: (_) @name type: (_) @type) (closure_parameters (_) @name) (match_pattern . (_) @name)] @bind.parameter
[(type_parameters (type_identifier) @name) (constrained_type_parameter left: (_) @name bounds: (trait_bounds . (_) @type))] @bind.generic
[(identifier (#not-match? @_a "^[A-Z]")) @_a (type_identifier) (shorthand_field_identifier)] @target.name
(tuple_pattern) @target.parts
[(mut_pattern (identifier) @x) (ref_pattern (_) @x) (reference_pattern (_) @x .) (generic_type type: (_) @x) (reference_type type: (_) @x)
 (scoped_type_identifier name: (_) @x) (struct_pattern (field_pattern) @x)] @target.same
(tuple_struct_pattern type: (_) @_a (_) @x (#any-of? @_a "Some" "Ok")) @target.same
(tuple_struct_pattern type: (_) (_) @x) @target.opaque
(field_pattern [name: (shorthand_field_identifier) pattern: (_)] @x) @target.opaque

; Expressions
[(identifier) @_a (type_identifier (#eq? @_a "Self")) @_a (self)] @expr.self
[(identifier) (type_identifier) (crate) (super)] @expr.name
[(field_expression value: (_) @x field: (field_identifier) @name) (scoped_identifier path: (_) @x name: (_) @name)
 (scoped_type_identifier path: (_) @x name: (_) @name)] @expr.member
[(call_expression function: (_) @x arguments: (_) @args) (macro_invocation macro: (_) @x)] @expr.call
[(struct_expression name: (_) @x) (type_cast_expression type: (_) @x)] @expr.instance
[(try_expression (_) @x) (await_expression (_) @x) (reference_expression value: (_) @x) (parenthesized_expression (_) @x)
 (unary_expression (_) @x) (generic_function function: (_) @x) (generic_type type: (_) @x)] @expr.same
(index_expression . (_) @x) @expr.element
(tuple_expression) @expr.tuple
[(string_literal) (integer_literal)] @expr.builtin
(struct_expression name: (_) @type body: (field_initializer_list (field_initializer field: (_) @declare.key)))
; A macro's arguments are only tokens, in which calls are known by their shape.
(token_tree (identifier) @x . ["." "::"] . (identifier) @name . (token_tree . "(") @declare.call)
(token_tree "." @x . (identifier) @name . (token_tree . "(") @declare.call)
(token_tree (identifier) @name . (token_tree . "(") @declare.call)
(token_tree ["." "::"] . (identifier) @mark.ignored)

; Types
(type_identifier (#eq? @_a "Self")) @_a @type.self
(primitive_type) @type.builtin
[(reference_type type: (_) @x) (pointer_type type: (_) @x) (dynamic_type trait: (_) @x) (abstract_type trait: (_) @x) (bounded_type . (_) @x)] @type.same
(generic_type type: [(type_identifier) @_a (scoped_type_identifier name: (_) @_a)] type_arguments: (type_arguments . (_) @x)
  (#any-of? @_a "Option" "Result" "Box" "Rc" "Arc")) @type.same
[(array_type element: (_) @x) (generic_type type: (_) @_a type_arguments: (type_arguments (_) @x .) (#any-of? @_a "Vec" "VecDeque" "HashMap" "BTreeMap" "HashSet"))] @type.collection
(generic_type type: (_) @x) @type.same
(tuple_type) @type.tuple

; Routes
[(source_file (attribute_item (attribute (identifier) @name arguments: (token_tree . (string_literal) @path))) . (function_item) @route.handler)
 (declaration_list (attribute_item (attribute (identifier) @name arguments: (token_tree . (string_literal) @path))) . (function_item) @route.handler
   (#any-of? @name "get" "post" "put" "patch" "delete"))]
(call_expression function: [(identifier) @name (scoped_identifier name: (_) @name) (field_expression field: (_) @name)] arguments: (arguments . (_) @route.endpoint .)
  (#any-of? @name "get" "post" "put" "patch" "delete" "any"))
(call_expression function: (field_expression value: (call_expression function: (_) @name) field: (_) @_a) arguments: (arguments . (_) @route.endpoint .) (#eq? @_a "to"))
(call_expression function: (field_expression value: (_) @x field: (_) @_a) arguments: (arguments . (_) @path . (_) @route.mount .) (#any-of? @_a "route" "nest"))
(call_expression function: (field_expression value: (_) @x field: (_) @_a) arguments: (arguments . (_) @route.mount .) (#any-of? @_a "route" "merge" "service" "configure"))
(call_expression function: (_) @_a arguments: (arguments . (string_literal) @path .) (#match? @_a "^(\w+::)*(scope|resource)$")) @route.prefix
(call_expression function: (field_expression value: (_) @x field: (_) @_a)
  (#any-of? @_a "route" "nest" "merge" "service" "configure" "layer" "route_layer" "with_state" "fallback" "wrap" "app_data" "guard" "to"
    "get" "post" "put" "patch" "delete")) @route.chain
(const_item name: (_) @route.constant value: (string_literal) @path (#match? @path "^./"))

; Files that are named by their path
(attribute (identifier) @_a value: (string_literal) @hint.import (#eq? @_a "path"))
(macro_invocation macro: (identifier) @_a (token_tree (string_literal) @hint.import) (#match? @_a "^include"))
